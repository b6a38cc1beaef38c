//@ run mine: reverseRows<6, 4><<<(rows + 23) / 24, (64, 6)>>>(in, out, rows)

template <int HEIGHT, int EACH>
__global__ void reverseRows(const float* __restrict__ in, float* __restrict__ out, int rows) {
    __shared__ float tile[HEIGHT * EACH][64];
    int x = threadIdx.x, first = blockIdx.x * HEIGHT * EACH;
#pragma unroll
    for (int k = 0; k < EACH; ++k) {
        int r = k * HEIGHT + threadIdx.y;
        tile[r][x] = first + r < rows ? in[(first + r) * 64 + x] : 0.0f;
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < EACH; ++k) {
        int r = k * HEIGHT + threadIdx.y;
        if (first + r < rows) out[(first + r) * 64 + x] = tile[r][63 - x];
    }
}
