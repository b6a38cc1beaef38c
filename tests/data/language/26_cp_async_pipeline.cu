//@ param tiles = 4 in 1..16
//@ in a: float[tiles * 256]
//@ out c: float[tiles * 256]
//@ run plain: plain<<<tiles, 256>>>(a, c)
//@ run ptx: with_ptx<<<tiles, 64>>>(a, c)
//@ run pipeline: with_pipeline<<<1, 256>>>(a, c, tiles)
#include <cuda_pipeline.h>
__global__ void plain(const float* a, float* c) { c[blockIdx.x * 256 + threadIdx.x] = 2 * a[blockIdx.x * 256 + 255 - threadIdx.x]; }
__global__ void with_ptx(const float* a, float* c) {
    __shared__ alignas(16) float s[256];
    unsigned dst = static_cast<unsigned>(__cvta_generic_to_shared(s + 4 * threadIdx.x));
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;\n" :: "r"(dst), "l"(a + blockIdx.x * 256 + 4 * threadIdx.x));
    asm volatile("cp.async.commit_group;\n" ::);
    asm volatile("cp.async.wait_group %0;\n" :: "n"(0) : "memory");
    __syncthreads();
    for (int j = threadIdx.x; j < 256; j += 64) c[blockIdx.x * 256 + j] = 2 * s[255 - j];
}
__global__ void with_pipeline(const float* a, float* c, int tiles) {
    __shared__ float s[2][256];
    int t = threadIdx.x;
    __pipeline_memcpy_async(&s[0][t], &a[t], sizeof(float));
    __pipeline_commit();
    for (int k = 0; k < tiles; k++) {
        if (k + 1 < tiles) __pipeline_memcpy_async(&s[(k + 1) & 1][t], &a[(k + 1) * 256 + t], sizeof(float));
        __pipeline_commit();
        __pipeline_wait_prior(1);
        __syncthreads();
        c[k * 256 + t] = 2 * s[k & 1][255 - t];
        __syncthreads();
    }
}
