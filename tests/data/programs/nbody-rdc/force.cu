#include "nbody.h"
__constant__ Params c_params;
__device__ unsigned long long d_pairs = 12345;

__device__ float3 interact(float4 a, float4 b, float3 acc) {
    float dx = b.x - a.x, dy = b.y - a.y, dz = b.z - a.z;
    float inv = rsqrtf(dx*dx + dy*dy + dz*dz + c_params.eps2);
    float s = c_params.G * b.w * inv * inv * inv;
    return make_float3(acc.x + s*dx, acc.y + s*dy, acc.z + s*dz);
}
