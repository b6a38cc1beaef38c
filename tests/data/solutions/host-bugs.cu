#include <cstdio>
#include <cstdlib>
#include <vector>

__global__ void blend(const int* a, const int* b, int* result, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) {
        int i = y * width + x;
        result[i] = (3 * a[i] + b[i]) / 4;
    }
}

// Usage: program WIDTH HEIGHT
int main(int argc, char** argv) {
    int width = argc > 2 ? atoi(argv[1]) : 37;
    int height = argc > 2 ? atoi(argv[2]) : 101;
    int pixels = width * height;
    size_t bytes = pixels * sizeof(int);

    std::vector<int> a(pixels), b(pixels), result(pixels);
    for (int i = 0; i < pixels; ++i) {
        a[i] = (i * 7 + 40) % 256;
        b[i] = (i / 3 + 90) % 251;
    }

    int *deviceA, *deviceB, *deviceResult;
    cudaMalloc(&deviceA, bytes);
    cudaMalloc(&deviceB, bytes);
    cudaMalloc(&deviceResult, bytes);
    cudaMemcpy(deviceA, a.data(), bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(deviceB, b.data(), bytes, cudaMemcpyHostToDevice);

    dim3 block(32, 8);
    dim3 grid((width + 31) / 32, (height + 7) / 8);
    blend<<<grid, block>>>(deviceA, deviceB, deviceResult, width, height);

    cudaMemcpy(result.data(), deviceResult, bytes, cudaMemcpyDeviceToHost);
    cudaFree(deviceA);
    cudaFree(deviceB);
    cudaFree(deviceResult);

    unsigned checksum = 0;
    for (int pixel : result) checksum = checksum * 31 + pixel;
    printf("%d x %d checksum %u\n", width, height, checksum);
    return 0;
}
