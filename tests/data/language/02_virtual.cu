//@ param n = 150 in 1..1024
//@ in a: int[n]
//@ in b: int[n]
//@ out c: int[n]
//@ run shapes: areas<<<(n + 63) / 64, 64>>>(a, b, c, n)
//@ expect c = i % 3 == 0 ? a[i] * b[i] + 400 : (i % 3 == 1 ? a[i] * a[i] + 400 : a[i] * b[i] / 2 + 300)
struct Shape {
    __device__ virtual int area() const = 0;
    __device__ virtual int sides() const { return 4; }
    __device__ virtual ~Shape() {}
};
struct Rect : Shape {
    int w, h;
    __device__ Rect(int w, int h) : w(w), h(h) {}
    __device__ int area() const override { return w * h; }
};
struct Square final : Rect { __device__ Square(int s) : Rect(s, s) {} };
struct Triangle : Rect {
    __device__ Triangle(int w, int h) : Rect(w, h) {}
    __device__ int area() const override { return Rect::area() / 2; }
    __device__ int sides() const override { return 3; }
};
__device__ __noinline__ int describe(const Shape& s) { return s.area() + 100 * s.sides(); }
__global__ void areas(const int* a, const int* b, int* c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    Rect r(a[i], b[i]); Square s(a[i]); Triangle t(a[i], b[i]);
    const Shape* all[] = {&r, &s, &t};
    c[i] = describe(*all[i % 3]);
}
