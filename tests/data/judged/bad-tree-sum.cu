// Right answer: race
// The barrier is skipped one step too early, while two warps still exchange sums.
//@ param n = 8 in 1..128
//@ in a: int[n * 256]
//@ out sums: int[n]
//@ run main: reduce<<<n, 256>>>(a, sums)

__global__ void reduce(const int *a, int *sums) {
    __shared__ int s[256];
    unsigned t = threadIdx.x;
    s[t] = a[blockIdx.x * 256 + t];
    __syncthreads();
    for (unsigned d = 128; d > 0; d >>= 1) {
        if (t < d) s[t] += s[t + d];
        if (d > 64) __syncthreads(); else __syncwarp();
    }
    if (t == 0) sums[blockIdx.x] = s[0];
}
