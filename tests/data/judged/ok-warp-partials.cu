// Right answer: none
// Unset slots of the shared array are loaded but discarded before they are summed.
//@ param n = 6 in 1..64
//@ in a: int[n * 128]
//@ out sums: int[n]
//@ run main: reduce<<<n, 128>>>(a, sums)

__inline__ __device__ int warpSum(int v) {
    for (int d = warpSize / 2; d > 0; d /= 2) v += __shfl_xor_sync(~0u, v, d);
    return v;
}
__global__ void reduce(const int *a, int *sums) {
    static __shared__ int part[32];
    int lane = threadIdx.x % 32, w = threadIdx.x / 32;
    int v = warpSum(a[blockIdx.x * blockDim.x + threadIdx.x]);
    if (lane == 0) part[w] = v;
    __syncthreads();
    if (w == 0) {
        v = warpSum(lane < blockDim.x / 32 ? part[lane] : 0);
        if (lane == 0) sums[blockIdx.x] = v;
    }
}
