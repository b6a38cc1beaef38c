//@ param blocks = 3 in 1..8
//@ in a: int[blocks * 128]
//@ out c: int[blocks * 128]
//@ run plain: plain<<<blocks, 128>>>(a, c)
//@ run groups: groups<<<blocks, 128>>>(a, c)
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
template <unsigned Size, class Parent> __device__ unsigned sizeOf(cg::thread_block_tile<Size, Parent>) { return Size; }
__device__ unsigned deduced() { return sizeOf(cg::tiled_partition<8>(cg::this_thread_block())); }
__global__ void plain(const int* a, int* c) {
    int i = blockIdx.x * 128 + threadIdx.x, all = 0, part = 0;
    for (int j = 0; j < 128; j++) all += a[blockIdx.x * 128 + j];
    for (int j = 0; j < 16; j++) part += a[i / 16 * 16 + j];
    c[i] = all + 1000 * part + 1000000 * (threadIdx.x / 16);
}
__device__ int group_sum(cg::thread_group g, int* tmp, int v) {
    int r = g.thread_rank();
    for (int d = g.size() / 2; d > 0; d /= 2) {
        tmp[r] = v; g.sync();
        if (r < d) v += tmp[r + d];
        g.sync();
    }
    return v;
}
__global__ void groups(const int* a, int* c) {
    __shared__ int tmp[128], total;
    cg::thread_block block = cg::this_thread_block();
    int i = block.group_index().x * block.size() + block.thread_index().x;
    int s = group_sum(block, tmp, a[i]);
    if (block.thread_rank() == 0) total = s;
    cg::sync(block);
    cg::thread_block_tile<16> tile = cg::tiled_partition<16>(block);
    int v = a[i];
    for (int d = tile.size() / 2; d > 0; d /= 2) v += tile.shfl_down(v, d);
    c[i] = total + 1000 * tile.shfl(v, 0) + 1000000 * tile.meta_group_rank();
}
