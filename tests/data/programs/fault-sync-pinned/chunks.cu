#include "check.h"
const int N = 1 << 14, STREAMS = 4, PART = N / STREAMS;

__global__ void twice(int *v) { v[blockIdx.x * blockDim.x + threadIdx.x] *= 2; }

int main() {
    int *h, *d;
    cudaStream_t s[STREAMS];
    CHECK(cudaMallocHost(&h, N * sizeof(int)));
    CHECK(cudaMalloc(&d, N * sizeof(int)));
    for (int i = 0; i < N; i++) h[i] = i;
    for (int k = 0; k < STREAMS; k++) {
        int off = k * PART;
        CHECK(cudaStreamCreate(&s[k]));
        CHECK(cudaMemcpyAsync(d + off, h + off, PART * sizeof(int), cudaMemcpyHostToDevice, s[k]));
        twice<<<PART / 256, 256, 0, s[k]>>>(d + off);
        CHECK(cudaMemcpyAsync(h + off, d + off, PART * sizeof(int), cudaMemcpyDeviceToHost, s[k]));
    }
    CHECK(cudaStreamSynchronize(s[0]));
    int bad = 0;
    for (int i = 0; i < N; i++) bad += h[i] != 2 * i;
    puts(bad ? "FAIL" : "PASS");
    for (int k = 0; k < STREAMS; k++) cudaStreamDestroy(s[k]);
    cudaFree(d); cudaFreeHost(h);
    return bad != 0;
}
