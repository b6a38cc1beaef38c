#include <cstdio>
#include <cstdlib>

const int BLOCK = 256;

// totals[0] counts the peaks, and totals[1] adds up their heights.
__global__ void findPeaks(const int* readings, int* totals, int n) {
    __shared__ int tile[BLOCK + 2];
    __shared__ int count, heights;
    int t = threadIdx.x;
    int i = blockIdx.x * BLOCK + t;

    // The tile also holds one reading before the block's own, and one after them.
    tile[t + 1] = i < n ? readings[i] : 0;
    if (t == 0) {
        tile[0] = i > 0 ? readings[i - 1] : 0;
        tile[BLOCK + 1] = i + BLOCK < n ? readings[i + BLOCK] : 0;
        count = 0;
        heights = 0;
    }
    __syncthreads();

    if (i > 0 && i < n - 1 && tile[t + 1] > tile[t] && tile[t + 1] > tile[t + 2]) {
        atomicAdd(&count, 1);
        atomicAdd(&heights, tile[t + 1]);
    }
    __syncthreads();

    if (t == 0) {
        atomicAdd(&totals[0], count);
        atomicAdd(&totals[1], heights);
    }
}

// Usage: program N
int main(int argc, char** argv) {
    int n = argc > 1 ? atoi(argv[1]) : 1000;
    int *readings, *totals;
    cudaMallocManaged(&readings, n * sizeof(int));
    cudaMallocManaged(&totals, 2 * sizeof(int));
    unsigned state = n;
    for (int i = 0; i < n; ++i) {
        state = state * 1664525 + 1013904223;
        readings[i] = state >> 22;
    }
    totals[0] = totals[1] = 0;

    findPeaks<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(readings, totals, n);
    cudaDeviceSynchronize();

    printf("Found %d peaks with a total height of %d\n", totals[0], totals[1]);
    cudaFree(readings);
    cudaFree(totals);
    return 0;
}
