//@ param n = 256 in 64,128,256,512
//@ in a: float[n]
//@ in b: float[n]
//@ out c: float[n]
//@ run scalar: scalar<<<n / 32, 32>>>(a, b, c)
//@ run pairs: pairs<<<n / 64, 32>>>(a, b, c)
//@ expect c = a[i] * b[i] + a[i] - b[i]
#include <cuda_bf16.h>
__global__ void scalar(const float* a, const float* b, float* c) {
    __shared__ __nv_bfloat16 s[32];
    int i = blockIdx.x * 32 + threadIdx.x;
    s[31 - threadIdx.x] = __float2bfloat16(a[blockIdx.x * 32 + 31 - threadIdx.x]);
    __syncthreads();
    __nv_bfloat16 x = s[threadIdx.x], y = __float2bfloat16_rn(b[i]);
    c[i] = __bfloat162float(__hfma(x, y, x) - y);
}
__global__ void pairs(const float2* a, const float2* b, float2* c) {
    int i = blockIdx.x * 32 + threadIdx.x;
    __nv_bfloat162 x = __float22bfloat162_rn(a[i]), y = __floats2bfloat162_rn(b[i].x, b[i].y);
    c[i] = __bfloat1622float2(__hadd2(__hmul2(x, y), __hsub2(x, y)));
}
