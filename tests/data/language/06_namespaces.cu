//@ param n = 200 in 1..1024
//@ in a: int[n]
//@ out c: int[n]
//@ run plain: plain<<<(n + 63) / 64, 64>>>(a, c, n)
//@ run nested: course::lab1::affine<<<(n + 63) / 64, 64>>>(a, c, n)
//@ run unnamed: hidden<<<(n + 63) / 64, 64>>>(a, c, n)
//@ expect c = 5 * a[i] + 2
namespace course {
constexpr int kScale = 5;
namespace util { inline namespace v2 {
__device__ inline int gid() { return blockIdx.x * blockDim.x + threadIdx.x; }
} }
}
namespace course::lab1 {
__global__ void affine(const int* a, int* c, int n) { int i = util::gid(); if (i < n) c[i] = kScale * a[i] + 2; }
}
namespace cu = course::util;
namespace {
__global__ void hidden(const int* a, int* c, int n) { using namespace course; int i = cu::gid(); if (i < n) c[i] = kScale * a[i] + 2; }
}
extern "C" __global__ void plain(const int* a, int* c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = 5 * a[i] + 2;
}
