// Right answer: none
// The insertion sort tests the index before it reads the private array.
//@ param n = 500 in 1..8192
//@ in a: int[n + 4]
//@ out m: int[n]
//@ run main: median5<<<(n + 63) / 64, 64>>>(a, m, n)

__device__ void insertionSort(int *w, int len) {
    for (int k = 1; k < len; k++) {
        int key = w[k], j = k - 1;
        while (j >= 0 && w[j] > key) { w[j + 1] = w[j]; j--; }
        w[j + 1] = key;
    }
}
__global__ void median5(const int *a, int *m, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    int w[5];
    for (int k = 0; k < 5; k++) w[k] = a[i + k];
    insertionSort(w, 5);
    m[i] = w[2];
}
