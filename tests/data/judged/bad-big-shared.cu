// Right answer: launch-failed
// The launch multiplies by the element size twice and asks for 384 KiB of shared memory.
//@ param n = 6144 in 256..6144
//@ in a: double[n] = i
//@ out b: double[n]
//@ expect b = n - 1 - i
//@ run main: flip<<<1, 256, n * 8 * 8>>>(a, b, n)

__global__ void flip(const double *a, double *b, int n) {
    extern __shared__ double all[];
    for (int i = threadIdx.x; i < n; i += blockDim.x) all[i] = a[i];
    __syncthreads();
    for (int i = threadIdx.x; i < n; i += blockDim.x) b[i] = all[n - 1 - i];
}
