//@ param n = 1000 in 1..8192
//@ in text: uchar[n] = (i * i + 3 * i) % 256
//@ inout bins: uint[64] = 0
//@ run serial: histo_serial<<<1, 1>>>(text, n, bins)
//@ run privatised: histo_shared<<<4, 128, 64 * 4>>>(text, n, bins)
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>
#include <cuda.h>
#define NUM_BINS 64
#define gpuErrchk(ans) { gpuAssert((ans), __FILE__, __LINE__); }
inline void gpuAssert(cudaError_t code, const char* file, int line, bool abort = true) {
    if (code != cudaSuccess) { fprintf(stderr, "GPUassert: %s %s %d\n", cudaGetErrorString(code), file, line); if (abort) exit(code); }
}
double cpuSecond(void) { struct timeval tp; gettimeofday(&tp, NULL); return tp.tv_sec + tp.tv_usec * 1e-6; }
__host__ __device__ static inline int bin_of(unsigned char ch) {
#ifdef __CUDA_ARCH__
    return ch >> 2;
#else
    return ch / 4;
#endif
}
__global__ void histo_serial(const unsigned char* text, long n, unsigned int* bins);
__global__ void histo_shared(const unsigned char* text, long n, unsigned int* bins);
int main(void) {
    const long n = 1 << 20;
    unsigned char* text; unsigned int* bins; unsigned int ref[NUM_BINS] = {0};
    cudaDeviceProp prop; cudaStream_t stream; cudaEvent_t t0, t1; float ms;
    gpuErrchk(cudaGetDeviceProperties(&prop, 0));
    gpuErrchk(cudaMallocManaged(&text, n));
    gpuErrchk(cudaMallocManaged(&bins, sizeof ref));
    memset(bins, 0, sizeof ref);
    double start = cpuSecond();
    for (long i = 0; i < n; i++) ref[bin_of(text[i] = rand() % 256)]++;
    printf("CPU: %f s\n", cpuSecond() - start);
    cudaStreamCreate(&stream); cudaEventCreate(&t0); cudaEventCreate(&t1);
    cudaEventRecord(t0, stream);
    histo_shared<<<2 * prop.multiProcessorCount, 128, sizeof ref, stream>>>(text, n, bins);
    cudaEventRecord(t1, stream);
    gpuErrchk(cudaDeviceSynchronize());
    cudaEventElapsedTime(&ms, t0, t1);
    printf("%s: %.3f ms, %s\n", prop.name, ms, memcmp(ref, bins, sizeof ref) ? "FAILED" : "PASSED");
    cudaFree(text); cudaFree(bins);
    return EXIT_SUCCESS;
}
__global__ void histo_serial(const unsigned char* text, long n, unsigned int* bins) {
    for (long i = 0; i < n; i++) bins[bin_of(text[i])]++;
}
__global__ void histo_shared(const unsigned char* text, long n, unsigned int* bins) {
    extern __shared__ unsigned int local[];
    if (threadIdx.x < NUM_BINS) local[threadIdx.x] = 0;
    __syncthreads();
    for (long i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) atomicAdd(&local[bin_of(text[i])], 1);
    __syncthreads();
    if (threadIdx.x < NUM_BINS) atomicAdd(&bins[threadIdx.x], local[threadIdx.x]);
}
