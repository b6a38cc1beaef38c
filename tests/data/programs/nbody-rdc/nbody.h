#pragma once
#include <cuda_runtime.h>
struct Params { float G, eps2; };
unsigned long long accelerations(const float4 *bodies, float3 *acc, int n, Params p);
#ifdef __CUDACC__
extern __constant__ Params c_params;
extern __device__ unsigned long long d_pairs;
__device__ float3 interact(float4 a, float4 b, float3 acc);
#endif
