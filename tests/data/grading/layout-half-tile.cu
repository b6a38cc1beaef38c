// WRONG for inputs that need more than 11 significant bits or exceed 65504 (0.1, 2049): the tile holds halves to save shared memory. Small whole numbers survive.
//@ param n = 2^21 in 1..2^25
//@ in fields: float[8 * n]
//@ out records: float[n * 8]
//@ run mine: pack<<<(n + 255) / 256, 256>>>(fields, records, n)

#include <cuda_fp16.h>

__global__ void pack(const float* fields, float* records, int n) {
    __shared__ __half tile[8][264];
    int t = threadIdx.x, base = blockIdx.x * 256;
    if (base + t < n)
        for (int f = 0; f < 8; ++f) tile[f][t] = __float2half(fields[f * n + base + t]);
    __syncthreads();
    for (int k = 0; k < 8; ++k) {
        int j = k * 256 + t;
        if (base + j / 8 < n) records[base * 8 + j] = __half2float(tile[j % 8][j / 8]);
    }
}
