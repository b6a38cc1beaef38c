// The host may update a value while a kernel does so with atomic operations for the whole system.
#include <cstdio>

__global__ void mark(int* seen) { atomicOr_system(seen, 1 << threadIdx.x); }

int main() {
    int* seen;
    cudaMallocManaged(&seen, sizeof(int));
    *seen = 0;
    mark<<<1, 8>>>(seen);
    __sync_fetch_and_or(seen, 256);
    cudaDeviceSynchronize();
    printf("%d\n", *seen);
    cudaFree(seen);
}
