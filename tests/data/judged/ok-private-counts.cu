// Right answer: none
// All eight private counters are cleared before they are used.
//@ param n = 128 in 1..2048
//@ in a: int[n * 16]
//@ out most: int[n]
//@ run main: mode<<<(n + 63) / 64, 64>>>(a, most, n)

__global__ void mode(const int *a, int *most, int n) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= n) return;
    int seen[8];
    memset(seen, 0, sizeof seen);
    for (int k = 0; k < 16; k++) seen[a[row * 16 + k] & 7]++;
    int best = 0;
    for (int v = 0; v < 8; v++) best = max(best, seen[v]);
    most[row] = best;
}
