#include "statistics.h"

__global__ void count(const int* image, int* counts, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        counts[image[i]] += 1;
}

__global__ void sum(const int* image, int* sums, int width, int height) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < height) {
        int total = 0;
        for (int x = 0; x < width; x++)
            total += image[row * width + x];
        sums[row] = total;
    }
}

void countLevels(const int* image, int* counts) {
    cudaMemset(counts, 0, LEVELS * sizeof(int));
    count<<<(WIDTH * HEIGHT + 255) / 256, 256>>>(image, counts, WIDTH * HEIGHT);
}

void sumRows(const int* image, int* sums) {
    sum<<<(HEIGHT + 127) / 128, 128>>>(image, sums, WIDTH, HEIGHT);
}
