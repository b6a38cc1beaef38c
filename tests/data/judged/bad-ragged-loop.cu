// Right answer: barrier-divergence
// Some threads leave the loop one trip early and wait at a different barrier.
//@ param n = 300 in 64..4096
//@ in a: int[n]
//@ out total: int[1]
//@ run main: chunks<<<1, 64>>>(a, total, n)

__global__ void chunks(const int *a, int *total, int n) {
    __shared__ int s[64];
    __shared__ int all;
    int t = threadIdx.x, mine = 0;
    if (t == 0) all = 0;
    for (int base = 0; base + t < n; base += 64) {
        s[t] = base + t < n ? a[base + t] : 0;
        __syncthreads();
        mine += s[t] * s[t / 2];
        __syncthreads();
    }
    atomicAdd(&all, mine);
    __syncthreads();
    if (t == 0) *total = all;
}
