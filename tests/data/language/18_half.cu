//@ param n = 256 in 64,128,256,512
//@ in a: float[n]
//@ in b: float[n]
//@ scratch h: ushort[n]
//@ out c: float[n]
//@ run scalar: scalar<<<n / 32, 32>>>(a, b, c)
//@ run packed: pack<<<n / 32, 32>>>(a, h); packed<<<n / 64, 32>>>(h, b, c)
//@ expect c = a[i] * b[i] + 3 + max(a[i], b[i])
#include <cuda_fp16.h>
__global__ void scalar(const float* a, const float* b, float* c) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    half x = __float2half(a[i]), y = b[i];
    half r = __hadd(x * y, __int2half_rn(3));
    r += __hgt(x, y) ? x : y;
    c[i] = __half2float(r);
}
__global__ void pack(const float* a, __half* h) { int i = blockIdx.x * blockDim.x + threadIdx.x; h[i] = __float2half_rn(a[i]); }
__global__ void packed(const __half* h, const float* b, float* c) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    half2 x = reinterpret_cast<const half2*>(h)[i], y = __floats2half2_rn(b[2 * i], b[2 * i + 1]);
    half2 r = __hadd2(__hfma2(x, y, __float2half2_rn(3.f)), __hmax2(x, y));
    c[2 * i] = __low2float(r); c[2 * i + 1] = __half22float2(r).y;
}
