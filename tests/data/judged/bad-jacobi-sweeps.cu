// Right answer: race
// The third sweep is launched in place.
//@ param n = 600 in 4..8192
//@ in u: int[n]
//@ scratch p: int[n]
//@ scratch q: int[n]
//@ out v: int[n]
//@ run main: sweep<<<(n + 63) / 64, 64>>>(u, p, n); sweep<<<(n + 63) / 64, 64>>>(p, q, n); sweep<<<(n + 63) / 64, 64>>>(q, q, n); sweep<<<(n + 63) / 64, 64>>>(q, v, n)

__global__ void sweep(const int *from, int *to, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    int left = i ? from[i - 1] : 0, right = i + 1 < n ? from[i + 1] : 0;
    to[i] = left + from[i] + right;
}
