// Right answer: none
// Each tile of 16 exchanges data only among its own threads, behind tile.sync.
//@ param n = 4 in 1..64
//@ in a: int[n * 64] = i
//@ out b: int[n * 64]
//@ expect b = i ^ 8
//@ run main: swapHalves<<<n, 64>>>(a, b)

#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void swapHalves(const int *a, int *b) {
    __shared__ int s[64];
    cg::thread_block block = cg::this_thread_block();
    auto tile = cg::tiled_partition<16>(block);
    int t = block.thread_rank();
    s[t] = a[blockIdx.x * 64 + t];
    tile.sync();
    b[blockIdx.x * 64 + t] = s[t ^ (tile.size() / 2)];
}
