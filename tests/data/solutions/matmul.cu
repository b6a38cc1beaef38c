//@ run mine: multiply<64, 32><<<264, 256>>>(a, b, c, m, n, k)

#include <cooperative_groups.h>
namespace cg = cooperative_groups;

template <int SIDE, int DEPTH>
__global__ void __launch_bounds__(256) multiply(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c, int m, int n, int k) {
    constexpr int PER = SIDE / 16;
    __shared__ __align__(16) float as[SIDE][DEPTH + 4];
    __shared__ __align__(16) float bs[DEPTH][SIDE];
    cg::thread_block block = cg::this_thread_block();
    const int t = block.thread_rank(), tx = t % 16, ty = t / 16;
    const int across = (n + SIDE - 1) / SIDE, tiles = across * ((m + SIDE - 1) / SIDE);
    for (int tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
        const int row0 = tile / across * SIDE, col0 = tile % across * SIDE;
        float acc[PER][PER] = {};
        for (int k0 = 0; k0 < k; k0 += DEPTH) {
            block.sync();
#pragma unroll
            for (int p = 0; p < SIDE * DEPTH / 256; ++p) {
                int e = p * 256 + t, r = e / DEPTH, s = e % DEPTH;
                as[r][s] = row0 + r < m && k0 + s < k ? a[(row0 + r) * k + k0 + s] : 0.0f;
                r = e / SIDE, s = e % SIDE;
                bs[r][s] = k0 + r < k && col0 + s < n ? b[(k0 + r) * n + col0 + s] : 0.0f;
            }
            block.sync();
#pragma unroll
            for (int s = 0; s < DEPTH; ++s)
#pragma unroll
                for (int e = 0; e < PER * PER; ++e) acc[e / PER][e % PER] += as[ty + 16 * (e / PER)][s] * bs[s][tx * PER + e % PER];
        }
#pragma unroll
        for (int e = 0; e < PER * PER; ++e) {
            int row = row0 + ty + 16 * (e / PER), col = col0 + tx * PER + e % PER;
            if (row < m && col < n) c[row * n + col] = acc[e / PER][e % PER];
        }
    }
}
