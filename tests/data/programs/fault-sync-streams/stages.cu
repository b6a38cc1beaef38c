#include <vector>
#include "check.h"

__global__ void produce(int *a) { int i = blockIdx.x * blockDim.x + threadIdx.x; a[i] = 3 * i; }
__global__ void consume(const int *a, int *b) { int i = blockIdx.x * blockDim.x + threadIdx.x; b[i] = a[i] + 1; }

int main() {
    const int n = 8192;
    int *a, *b;
    CHECK(cudaMalloc(&a, n * sizeof(int)));
    CHECK(cudaMalloc(&b, n * sizeof(int)));
    cudaStream_t first, second;
    CHECK(cudaStreamCreate(&first));
    CHECK(cudaStreamCreate(&second));
    produce<<<n / 128, 128, 0, first>>>(a);
    consume<<<n / 128, 128, 0, second>>>(a, b);
    CHECK(cudaDeviceSynchronize());
    std::vector<int> h(n);
    CHECK(cudaMemcpy(h.data(), b, n * sizeof(int), cudaMemcpyDeviceToHost));
    int bad = 0;
    for (int i = 0; i < n; i++) bad += h[i] != 3 * i + 1;
    puts(bad ? "FAIL" : "PASS");
    cudaStreamDestroy(first); cudaStreamDestroy(second); cudaFree(a); cudaFree(b);
    return bad != 0;
}
