//@ param n = 200 in 1..1024
//@ in a: int[n]
//@ in b: int[n]
//@ out c: int[n]
//@ run classes: k<<<(n + 63) / 64, 64>>>(a, b, c, n)
//@ expect c = a[i] * a[i] - b[i] * b[i] + 1 + 100 * (2 * a[i] * b[i] + 2) + 10000
class Complex {
    int re_, im_;
public:
    __host__ __device__ constexpr Complex(int r = 0, int i = 0) : re_(r), im_(i) {}
    __device__ Complex operator*(const Complex& o) const { return {re_ * o.re_ - im_ * o.im_, re_ * o.im_ + im_ * o.re_}; }
    __device__ Complex& operator+=(const Complex& o) { re_ += o.re_; im_ += o.im_; return *this; }
    friend __device__ Complex operator+(Complex l, const Complex& r) { return l += r; }
    __device__ explicit operator int() const { return re_ + 100 * im_; }
};
struct AddOnExit {
    int& target;
    __device__ explicit AddOnExit(int& t) : target(t) {}
    AddOnExit(const AddOnExit&) = delete;
    __device__ ~AddOnExit() { target += 10000; }
};
__global__ void k(const int* a, const int* b, int* c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    AddOnExit guard(c[i]);
    Complex z(a[i], b[i]);
    c[i] = static_cast<int>(z * z + Complex(1, 2));
}
