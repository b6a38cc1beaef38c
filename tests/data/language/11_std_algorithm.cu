// Build with: nvcc --expt-relaxed-constexpr
//@ param n = 200 in 1..1024
//@ in a: int[n]
//@ in b: int[n]
//@ out c: int[n]
//@ run minmax: k<<<(n + 63) / 64, 64>>>(a, b, c, n)
//@ expect c = min(a[i], b[i]) + 10 * max(a[i], b[i]) + 100 * min(max(a[i], 2), 5) + 1000 * min(min(a[i], b[i]), 4)
#include <algorithm>
#include <array>
#include <limits>
__global__ void k(const int* a, const int* b, int* c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    std::array<int, 3> v{a[i], b[i], 4};
    int best = std::numeric_limits<int>::max();
    for (int x : v) best = std::min(best, x);
    c[i] = std::min(a[i], b[i]) + 10 * std::max(a[i], b[i]) + 100 * std::min(std::max(a[i], 2), 5) + 1000 * best;
}
