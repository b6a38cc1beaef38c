//@ param n = 256 in 64..8192
//@ in a: float[n * 10]
//@ inout sums: float[n]
//@ run plain: plain<<<n / 64, 64>>>(a, sums, n, 10)
//@ run restricted: restricted<<<n / 64, 64>>>(a, sums, n, 10)

// A compiler loads a repeated element once, and can keep a sum in a register only with __restrict__.
__global__ void plain(const float* a, float* sums, int n, int rounds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (int k = 0; k < rounds; ++k) sums[i] += a[k * n + i] * a[k * n + i];
}

__global__ void restricted(const float* __restrict__ a, float* __restrict__ sums, int n, int rounds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (int k = 0; k < rounds; ++k) sums[i] += a[k * n + i] * a[k * n + i];
}
