// Right answer: none
// The barrier of the tree lies outside the test that retires threads.
//@ param n = 4 in 1..64
//@ in a: int[n * 128]
//@ out gap: int[n * 128]
//@ run main: gapToMax<<<n, 128>>>(a, gap)

__global__ void gapToMax(const int *a, int *gap) {
    __shared__ int s[128];
    int t = threadIdx.x, v = a[blockIdx.x * 128 + t];
    s[t] = v;
    __syncthreads();
    for (int d = 64; d > 0; d /= 2) {
        if (t < d) {
            s[t] = max(s[t], s[t + d]);
        }
        __syncthreads();
    }
    __syncthreads();
    gap[blockIdx.x * 128 + t] = s[0] - v;
}
