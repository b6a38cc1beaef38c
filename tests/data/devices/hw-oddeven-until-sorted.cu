//@ param n = 500 in 1..20000
//@ inout keys: short[n] = (i * i * 31 + i * 17) % 1009
//@ out report: int[3 * ((n + 74) / 75)]
//@ run sort: oddEven<<<(n + 74) / 75, 75>>>(keys, report, n)
// Sorts each run of 75 keys and stops as soon as nobody swaps.
__device__ bool phase(volatile short *v, int len, int parity) {
    int t = threadIdx.x;
    if (t % 2 != parity || t + 1 >= len || v[t] <= v[t + 1]) return false;
    short tmp = v[t]; v[t] = v[t + 1]; v[t + 1] = tmp;
    return true;
}

__global__ void oddEven(short *keys, int *report, int n) {
    __shared__ short v[75];
    int t = threadIdx.x, g = blockIdx.x * 75 + t;
    if (g < n) v[t] = keys[g];
    int len = __syncthreads_count(g < n);
    int rounds = 0, swaps = 0, even;
    do {
        even = __syncthreads_count(phase(v, len, 0));
        swaps += even;
        rounds++;
    } while (__syncthreads_or(phase(v, len, 1)) || even);
    bool distinct = __syncthreads_and(t + 1 >= len || v[t] < v[t + 1]);
    if (t < len) keys[g] = v[t];
    if (t == len - 1) {
        int *r = report + 3 * blockIdx.x;
        *r++ = rounds; *r++ = swaps; *r = distinct;
    }
}
