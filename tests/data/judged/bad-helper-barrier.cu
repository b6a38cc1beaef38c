// Right answer: barrier-divergence
// Only odd warps call the helper that holds barriers, while the rest wait at the kernel's own.
//@ param n = 4 in 2..64
//@ in a: float[n * 128]
//@ out b: float[n * 128]
//@ run main: maybeSwap<<<n, 128>>>(a, b)

template <int N> __device__ float swapPairs(float v) {
    __shared__ float tmp[N];
    tmp[threadIdx.x] = v;
    __syncthreads();
    return tmp[threadIdx.x ^ 1];
}
__global__ void maybeSwap(const float *a, float *b) {
    __shared__ float stage[128];
    int t = threadIdx.x;
    float v = a[blockIdx.x * 128 + t];
    if ((t / 32) & 1) v = swapPairs<128>(v);
    stage[t] = v;
    __syncthreads();
    b[blockIdx.x * 128 + t] = stage[127 - t];
}
