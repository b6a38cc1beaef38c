// Right answer: uninitialised
// The upper half is copied out without the padding offset, so unset padding slots reach the output.
//@ param n = 2 in 1..32
//@ in a: int[n * 128]
//@ out b: int[n * 128]
//@ run main: prescan<<<n, 64>>>(a, b)

__device__ inline int pad(int i) { return i + (i >> 5); }
__global__ void prescan(const int *a, int *b) {
    __shared__ int s[132];
    int t = threadIdx.x, base = blockIdx.x * 128, off = 1;
    s[pad(t)] = a[base + t];
    s[pad(t + 64)] = a[base + t + 64];
    for (int d = 64; d > 0; d >>= 1, off <<= 1) {
        __syncthreads();
        if (t < d) s[pad(off * (2 * t + 2) - 1)] += s[pad(off * (2 * t + 1) - 1)];
    }
    if (t == 0) s[pad(127)] = 0;
    for (int d = 1; d < 128; d <<= 1) {
        off >>= 1;
        __syncthreads();
        if (t < d) {
            int l = pad(off * (2 * t + 1) - 1), r = pad(off * (2 * t + 2) - 1);
            int x = s[l];
            s[l] = s[r];
            s[r] += x;
        }
    }
    __syncthreads();
    b[base + t] = s[pad(t)];
    b[base + t + 64] = s[t + 64];
}
