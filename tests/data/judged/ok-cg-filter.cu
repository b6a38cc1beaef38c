// expect: none
//@ in src: int[333] = i % 3 - 1
//@ scratch dst: int[333]
//@ inout n: int[1] = 0
//@ expect n = 111
//@ run k: filter_k<<<3,128>>>(dst,n,src,333)
#include <cooperative_groups.h>
using namespace cooperative_groups;
__device__ int atomicAggInc(int *ctr) {
  auto g = coalesced_threads();
  int warp_res;
  if (g.thread_rank() == 0) warp_res = atomicAdd(ctr, g.size());
  return g.shfl(warp_res, 0) + g.thread_rank();
}
__global__ void filter_k(int *dst, int* nres, const int *src, int n) {
  int i = this_grid().thread_rank();
  if (i >= n) return;
  if (src[i] > 0) dst[atomicAggInc(nres)] = src[i];
}
