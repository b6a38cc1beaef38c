#include "blur.h"
#include <cuda_runtime.h>
#include <iostream>
#include <vector>

int main() {
    const int w = 150, h = 93;
    std::vector<unsigned char> image(w * h);
    for (int i = 0; i < w * h; i++) {
        image[i] = (i % w) * 3 ^ (i / w) * 7;
    }

    unsigned char *a, *b;
    cudaMalloc(&a, image.size());
    cudaMalloc(&b, image.size());
    cudaMemcpy(a, image.data(), image.size(), cudaMemcpyHostToDevice);
    for (int pass = 1; pass <= 3; pass++) {
        launchBlur(a, b, w, h);
        std::swap(a, b);
        cudaError_t err = cudaMemcpy(image.data(), a, image.size(), cudaMemcpyDeviceToHost);
        if (err != cudaSuccess) {
            std::cerr << cudaGetErrorString(err) << std::endl;
            return 1;
        }
        unsigned hash = 0;
        for (unsigned char c : image) {
            hash = hash * 31 + c;
        }
        std::cout << "pass " << pass << ": " << hash << std::endl;
    }
    cudaFree(a);
    cudaFree(b);
}
