// Right answer: none
// The mask comes from a ballot of the lanes that enter the branch.
//@ param n = 80 in 1..128
//@ in a: int[n]
//@ out b: int[128]
//@ run main: diff<<<1, 128>>>(a, b, n)

__global__ void diff(const int *a, int *b, int n) {
    __shared__ int s[128];
    int t = threadIdx.x, d = 0;
    unsigned mask = __ballot_sync(0xffffffffu, t < n);
    if (t < n) {
        int v = a[t];
        d = v - __shfl_up_sync(mask, v, 1);
    }
    s[t] = d;
    __syncthreads();
    b[t] = s[127 - t];
}
