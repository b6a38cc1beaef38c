// Right answer: launch-failed
// The grid is 65536 blocks high, one more than CUDA allows.
//@ param n = 65536 in 1..65536
//@ in a: int[n]
//@ out b: int[n]
//@ expect b = a[i] * a[i]
//@ run main: rows<<<(1, n), 1>>>(a, b, n)

__global__ void rows(const int *a, int *b, int n) {
    for (int r = blockIdx.y; r < n; r += gridDim.y) b[r] = a[r] * a[r];
}
