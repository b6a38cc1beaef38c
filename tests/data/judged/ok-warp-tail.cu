// Right answer: none
// The last warp separates its reads and writes with __syncwarp.
//@ param n = 8 in 1..128
//@ in a: float[n * 64]
//@ out sums: float[n]
//@ run main: reduce<<<n, 64>>>(a, sums)

__device__ void warpReduce(volatile float *s, int t) {
#pragma unroll
    for (int d = 32; d >= 1; d /= 2) {
        float v = s[t] + s[t + d];
        __syncwarp();
        s[t] = v;
        __syncwarp();
    }
}
__global__ void reduce(const float *a, float *sums) {
    __shared__ float s[64];
    int t = threadIdx.x;
    s[t] = a[blockIdx.x * 64 + t];
    __syncthreads();
    if (t < 32) warpReduce(s, t);
    if (t == 0) sums[blockIdx.x] = s[0];
}
