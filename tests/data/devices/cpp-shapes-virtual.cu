//@ param n = 200 in 1..2000
//@ in size: int[n] = 1 + i * 7 % 19
//@ out area: float[n]
//@ out trace: int[n]
//@ run shapes: shapes<<<(n + 63) / 64, 64>>>(size, area, trace, n)
namespace geo {
class Shape {
public:
    __device__ explicit Shape(int &log) : log_(log) { note(1); }
    __device__ virtual ~Shape() { note(2); }
    __device__ virtual float area() const = 0;
    __device__ virtual int corners() const { return 0; }
protected:
    __device__ void note(int what) { log_ = log_ * 5 + what; }
private:
    int &log_;
};
struct Tagged {
    int tag = 40;
    __device__ virtual int code() const { return tag; }
};
class Circle final : public Shape {
    float r;
public:
    __device__ Circle(int &log, float r) : Shape(log), r(r) {}
    __device__ float area() const override { return 3.125f * r * r; }
};
class Rect : public Shape, public Tagged {
    float w, h;
public:
    __device__ Rect(int &log, float w, float h) : Shape(log), w{w}, h{h} {}
    __device__ ~Rect() override { note(3); }
    __device__ float area() const override { return w * h; }
    __device__ int corners() const override { return 4; }
    __device__ int code() const override { return tag + int(w); }
};
struct Frame : Rect {
    __device__ Frame(int &log, float s) : Rect(log, s, s) { note(4); }
    __device__ float area() const override { return Rect::area() - 0.25f; }
};
}  // namespace geo

__device__ __noinline__ int ask(const geo::Tagged &t) { return t.code(); }

__global__ void shapes(const int *size, float *area, int *trace, int n) {
    using namespace geo;
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    int log = 0, extra = 0;
    Shape *s;
    if (i % 3 == 0) s = new Circle(log, size[i]);
    else if (i % 3 == 1) s = new Rect(log, size[i], 2.5f);
    else s = new Frame(log, size[i]);
    area[i] = s->area() + s->corners();
    if (s->corners()) extra = ask(*static_cast<Rect *>(s));
    delete s;
    trace[i] = log * 100 + extra;
}
