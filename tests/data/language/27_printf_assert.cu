//@ param n = 100 in 1..512
//@ in a: int[n]
//@ out c: int[n]
//@ run debug: k<<<(n + 31) / 32, 32>>>(a, c, n)
//@ expect c = a[i] + i
#include <cstdio>
#include <cassert>
#define LOG(fmt, ...) printf("[%s:%d] " fmt "\n", __func__, __LINE__, __VA_ARGS__)
__global__ void k(const int* a, int* c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    assert(a != nullptr && "input is missing");
    if (i >= n) return;
    assert(a[i] >= 0 && a[i] < 8);
    c[i] = a[i] + i;
    if (i == 0) printf("Hello from the GPU!\n");
    if (i < 3) LOG("thread %2u: %-3d %5.2f %e %#x %lld %c %s 100%%", threadIdx.x, a[i], a[i] / 3.0f, 1e3 * i, i + 255, 1LL << 40, 'A' + i, (i & 1) ? "odd" : "even");
}
