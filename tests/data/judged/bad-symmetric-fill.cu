// Right answer: unwritten
// The threads of the diagonal return, so it is never written.
//@ param n = 30 in 2..128
//@ in x: int[n]
//@ out d: int[n * n]
//@ run main: distances<<<((n + 7) / 8, (n + 7) / 8), (8, 8)>>>(x, d, n)

__global__ void distances(const int *x, int *d, int n) {
    int c = blockIdx.x * 8 + threadIdx.x, r = blockIdx.y * 8 + threadIdx.y;
    if (r >= n || c >= r) return;
    d[r * n + c] = d[c * n + r] = abs(x[r] - x[c]);
}
