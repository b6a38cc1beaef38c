// Right answer: none
// The grid is exactly 65535 blocks high and a stride covers the rest.
//@ param n = 65536 in 1..65536
//@ in a: int[n]
//@ out b: int[n]
//@ expect b = a[i] * a[i]
//@ run main: rows<<<(1, min(n, 65535)), 1>>>(a, b, n)

__global__ void rows(const int *a, int *b, int n) {
    for (int r = blockIdx.y; r < n; r += gridDim.y) b[r] = a[r] * a[r];
}
