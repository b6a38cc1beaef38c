// Tiles of several warps, of several sizes in one kernel.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cstdio>
namespace cg = cooperative_groups;

template <unsigned Size> __device__ unsigned digest(cg::thread_block_tile<Size> tile, int value) {
    unsigned all = cg::reduce(tile, value, cg::plus<int>());
    all = all * 31 + (unsigned)cg::reduce(tile, value * 0.5, cg::greater<double>());
    all = all * 31 + cg::inclusive_scan(tile, value);
    all = all * 31 + cg::exclusive_scan(tile, value);
    all = all * 31 + tile.shfl(value, Size - 3);
    all = all * 31 + !!tile.any(value == 100) + 2 * !!tile.all(value != 7);
    return all * 31 + tile.thread_rank() + tile.meta_group_rank() * tile.meta_group_size();
}

template <unsigned Size> __global__ void tiles(unsigned* out) {
    __shared__ cg::block_tile_memory<Size * 4> room;
    auto outer = cg::tiled_partition<Size * 2>(cg::this_thread_block(room));
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned own = digest<Size * 2>(outer, i * 37 % 211);
    if (outer.meta_group_rank() == 1) own += digest<Size>(cg::tiled_partition<Size>(outer), i * 11 % 509);
    out[i] = own;
}

template <unsigned Size> void run(unsigned* out) {
    tiles<Size><<<2, Size * 4>>>(out);
    cudaDeviceSynchronize();
    unsigned all = 0;
    for (unsigned i = 0; i < Size * 8; ++i) all = all * 131 + out[i];
    printf("%u: %08x\n", Size, all);
}

int main() {
    unsigned* out;
    cudaMallocManaged(&out, 2048 * sizeof(unsigned));
    run<32>(out), run<64>(out), run<128>(out), run<256>(out);
    cudaFree(out);
}
