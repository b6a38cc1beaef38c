// Right answer: race
// The next tile is loaded while other threads still read the current one.
//@ param n = 40 in 8..128
//@ in A: float[n * n]
//@ in B: float[n * n]
//@ out C: float[n * n]
//@ run main: matmul<<<((n + 15) / 16, (n + 15) / 16), (16, 16)>>>(A, B, C, n)

constexpr int T = 16;
__global__ void matmul(const float *A, const float *B, float *C, int n) {
    __shared__ float As[T][T], Bs[T][T];
    int tx = threadIdx.x, ty = threadIdx.y;
    int row = blockIdx.y * T + ty, col = blockIdx.x * T + tx;
    float acc = 0;
    for (int m = 0; m < n; m += T) {
        As[ty][tx] = row < n && m + tx < n ? A[row * n + m + tx] : 0;
        Bs[ty][tx] = col < n && m + ty < n ? B[(m + ty) * n + col] : 0;
        __syncthreads();
        for (int k = 0; k < T; k++) acc += As[ty][k] * Bs[k][tx];
    }
    if (row < n && col < n) C[row * n + col] = acc;
}
