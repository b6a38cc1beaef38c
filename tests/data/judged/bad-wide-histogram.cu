// Right answer: uninitialised
// Only the first 64 of the 96 shared bins are cleared.
//@ param n = 960 in 96..9600
//@ in a: int[n] = i % 96
//@ out hist: int[96]
//@ run main: histogram<<<1, 64>>>(a, hist, n)

__global__ void histogram(const int *a, int *hist, int n) {
    __shared__ int bins[96];
    if (threadIdx.x < 96) bins[threadIdx.x] = 0;
    __syncthreads();
    for (int i = threadIdx.x; i < n; i += blockDim.x) atomicAdd(bins + a[i], 1);
    __syncthreads();
    for (int k = threadIdx.x; k < 96; k += blockDim.x) hist[k] = bins[k];
}
