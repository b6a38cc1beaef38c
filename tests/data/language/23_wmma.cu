//@ param n = 32 in 16,32,64
//@ in a: float[n * n]
//@ in b: float[n * n]
//@ scratch ha: ushort[n * n]
//@ scratch hb: ushort[n * n]
//@ out c: float[n * n]
//@ run plain: plain<<<(n / 16, n / 16), (16, 16)>>>(a, b, c, n)
//@ run tensor: to_half<<<n * n / 256, 256>>>(a, b, ha, hb); gemm<<<(n / 16, n / 16), 32>>>(ha, hb, c, n)
#include <cuda_fp16.h>
#include <mma.h>
using namespace nvcuda;
__global__ void plain(const float* a, const float* b, float* c, int n) {
    int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
    float s = 0;
    for (int k = 0; k < n; k++) s += a[y * n + k] * b[x * n + k];
    c[y * n + x] = 2 * s;
}
__global__ void to_half(const float* a, const float* b, half* ha, half* hb) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    ha[i] = __float2half(a[i]); hb[i] = __float2half(b[i]);
}
__global__ void gemm(const half* a, const half* b, float* c, int n) {
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> fa;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> fb;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> acc;
    wmma::fill_fragment(acc, 0.0f);
    for (int k = 0; k < n; k += 16) {
        wmma::load_matrix_sync(fa, a + blockIdx.y * 16 * n + k, n);
        wmma::load_matrix_sync(fb, b + blockIdx.x * 16 * n + k, n);
        wmma::mma_sync(acc, fa, fb, acc);
    }
    for (int t = 0; t < acc.num_elements; t++) acc.x[t] *= 2.0f;
    wmma::store_matrix_sync(c + blockIdx.y * 16 * n + blockIdx.x * 16, acc, n, wmma::mem_row_major);
}
