//@ param blocks = 2 in 1..8
//@ in a: int[blocks * 64] = i * 5 % 8
//@ out c: int[blocks * 64 * 4]
//@ run plain: plain<<<blocks, 64>>>(a, c)
//@ run groups: groups<<<blocks, 64>>>(a, c)
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;
__global__ void plain(const int* a, int* c) {
    int i = blockIdx.x * 64 + threadIdx.x, sum = 0, hi = 0, before = 0;
    for (int j = i / 32 * 32; j < i / 32 * 32 + 32; j++) { sum += a[j]; hi = max(hi, a[j] * j); if (j < i) before += a[j]; }
    c[4 * i] = sum; c[4 * i + 1] = hi; c[4 * i + 2] = before + a[i]; c[4 * i + 3] = before;
}
__global__ void groups(const int* a, int* c) {
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    int i = blockIdx.x * 64 + threadIdx.x, v = a[i];
    c[4 * i] = cg::reduce(warp, v, cg::plus<int>());
    c[4 * i + 1] = (int)cg::reduce(warp, float(v * i), cg::greater<float>());
    c[4 * i + 2] = cg::inclusive_scan(warp, v);
    c[4 * i + 3] = cg::exclusive_scan(warp, v, cg::plus<int>());
}
