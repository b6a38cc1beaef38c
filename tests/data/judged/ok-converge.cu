// Right answer: none
// The loop ends by a vote of the whole block, so all threads make the same trips.
//@ param n = 2 in 1..32
//@ in a: int[n * 64] = i % 64 + 1
//@ out b: int[n * 64]
//@ run main: halve<<<n, 64>>>(a, b)

__global__ void halve(const int *a, int *b) {
    __shared__ int steps[64];
    int t = threadIdx.x, v = a[blockIdx.x * 64 + t], k = 0;
    bool more;
    do {
        if (v > 1) { v /= 2; k++; }
        more = __syncthreads_or(v > 1);
    } while (more);
    steps[t] = k;
    __syncthreads();
    b[blockIdx.x * 64 + t] = steps[63 - t];
}
