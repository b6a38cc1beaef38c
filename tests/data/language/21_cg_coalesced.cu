//@ param n = 200 in 1..1024
//@ in a: int[n]
//@ inout count: int[2] = 0
//@ run plain: plain<<<(n + 63) / 64, 64>>>(a, count, n)
//@ run aggregated: aggregated<<<(n + 63) / 64, 64>>>(a, count, n)
#include <cooperative_groups.h>
using namespace cooperative_groups;
__device__ int atomicAggInc(int* p) {
    coalesced_group g = coalesced_threads();
    int first = 0;
    if (g.thread_rank() == 0) first = atomicAdd(p, (int)g.size());
    return g.shfl(first, 0) + g.thread_rank();
}
__global__ void plain(const int* a, int* count, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && a[i] > 3) atomicAdd(count + 1, atomicAdd(count, 1));
}
__global__ void aggregated(const int* a, int* count, int n) {
    int i = this_grid().thread_rank();
    if (i < n && a[i] > 3) atomicAdd(count + 1, atomicAggInc(count));
}
