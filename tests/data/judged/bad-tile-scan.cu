// Right answer: assertion
// The scan stops one step early, so its last value is not the asserted total.
//@ param n = 4 in 1..64
//@ in a: int[n * 64] = 1
//@ out b: int[n * 64]
//@ expect b = i % 8 + 1
//@ run main: scan8<<<n, 64>>>(a, b)

#include <assert.h>
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void scan8(const int *a, int *b) {
    cg::thread_block_tile<8> g = cg::tiled_partition<8>(cg::this_thread_block());
    int i = blockIdx.x * blockDim.x + threadIdx.x, v = a[i], total = v;
    for (int d = 4; d; d /= 2) total += g.shfl_xor(total, d);
    for (unsigned d = 1; d < g.size() / 2; d *= 2) {
        int up = g.shfl_up(v, d);
        if (g.thread_rank() >= d) v += up;
    }
    b[i] = v;
    assert(g.thread_rank() != 7 || v == total);
}
