// Right answer: unwritten
// Equal keys get the same rank and store the same value, which leaves holes.
//@ param n = 200 in 16..1024
//@ in a: int[n]
//@ out b: int[n]
//@ run main: rankSort<<<(n + 63) / 64, 64>>>(a, b, n)

__global__ void rankSort(const int *a, int *b, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    int key = __ldg(a + i), rank = 0;
    for (int j = 0; j < n; j++) rank += a[j] < key;
    b[rank] = key;
}
