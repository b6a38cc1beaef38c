// The tutorial's example. It has two mistakes on purpose.
#include "statistics.h"

#include <cstdio>
#include <vector>

int main() {
    std::vector<int> image(WIDTH * HEIGHT), rightCounts(LEVELS), rightSums(HEIGHT);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        image[i] = (i / 4 + i / WIDTH) % LEVELS;
        rightCounts[image[i]] += 1;
        rightSums[i / WIDTH] += image[i];
    }

    int *d_image, *d_counts, *d_sums;
    cudaMalloc(&d_image, WIDTH * HEIGHT * sizeof(int));
    cudaMalloc(&d_counts, LEVELS * sizeof(int));
    cudaMalloc(&d_sums, HEIGHT * sizeof(int));
    cudaMemcpy(d_image, image.data(), WIDTH * HEIGHT * sizeof(int), cudaMemcpyHostToDevice);

    countLevels(d_image, d_counts);
    sumRows(d_image, d_sums);

    std::vector<int> counts(LEVELS), sums(HEIGHT);
    cudaMemcpy(counts.data(), d_counts, LEVELS * sizeof(int), cudaMemcpyDeviceToHost);
    cudaMemcpy(sums.data(), d_sums, HEIGHT, cudaMemcpyDeviceToHost);
    puts(counts == rightCounts && sums == rightSums ? "PASS" : "FAIL");

    cudaFree(d_image);
    cudaFree(d_counts);
    cudaFree(d_sums);
}
