// expect: uninitialised
// Mistake on line 8: the bfloat16 accumulator has no start value
//@ in x: float[64 * 8]
//@ out y: float[64]
//@ run a: k<<<1, 64>>>(x, y)
#include <cuda_bf16.h>
__global__ void k(const float* x, float* y) {
  __nv_bfloat16 acc;
  for (int j = 0; j < 8; j++) acc = __hadd(acc, __float2bfloat16(x[threadIdx.x*8+j]));
  y[threadIdx.x] = __bfloat162float(acc);
}
