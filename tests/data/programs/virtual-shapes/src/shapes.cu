#include "shapes.h"
#include "check.h"

struct Shape {
    __device__ virtual float area() const = 0;
    __device__ virtual ~Shape() {}
};
struct Circle : Shape {
    float r;
    __device__ Circle(float r) : r(r) {}
    __device__ float area() const override { return 3.14159265f * r * r; }
};
struct Rect : Shape {
    float w, h;
    __device__ Rect(float w, float h) : w(w), h(h) {}
    __device__ float area() const override { return w * h; }
};

typedef float (*unary)(float);
__device__ float halve(float x) { return x / 2; }
__device__ float flip(float x) { return -x; }
__device__ unary table[] = {halve, flip};

__global__ void create(Shape **s) {
    int i = threadIdx.x;
    if (i % 3) s[i] = new Rect(i, 2); else s[i] = new Circle(i);
}
__global__ void measure(Shape **s, unary f, float *out) { out[threadIdx.x] = f(s[threadIdx.x]->area()); }
__global__ void destroy(Shape **s) { delete s[threadIdx.x]; }

std::vector<float> areas(int n, Op op) {
    Shape **s; float *d; unary f;
    std::vector<float> out(n);
    CHECK(cudaMalloc(&s, n * sizeof(Shape *)));
    CHECK(cudaMalloc(&d, n * sizeof(float)));
    CHECK(cudaMemcpyFromSymbol(&f, table, sizeof f, int(op) * sizeof f));
    create<<<1, n>>>(s);
    measure<<<1, n>>>(s, f, d);
    destroy<<<1, n>>>(s);
    CHECK(cudaMemcpy(out.data(), d, n * sizeof(float), cudaMemcpyDeviceToHost));
    CHECK(cudaFree(s)); CHECK(cudaFree(d));
    return out;
}
