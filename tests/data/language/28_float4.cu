//@ param n = 1003 in 1..4096
//@ in a: float[n]
//@ in b: float[n]
//@ out c: float[n]
//@ run vectorised: saxpy4<<<2, 64>>>(2.0, a, b, c, n)
//@ expect c = 2 * a[i] + b[i]
#include <cuda_runtime.h>
#include <device_launch_parameters.h>
#define FETCH4(x) (reinterpret_cast<float4*>(&(x))[0])
inline __host__ __device__ float4 operator+(float4 p, float4 q) { return make_float4(p.x + q.x, p.y + q.y, p.z + q.z, p.w + q.w); }
inline __host__ __device__ float4 operator*(float s, const float4& p) { return {s * p.x, s * p.y, s * p.z, s * p.w}; }
__global__ void saxpy4(float alpha, const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c, size_t n) {
    const dim3 size = blockDim;
    const uint3 t = threadIdx;
    size_t id = blockIdx.x * size.x + t.x;
    for (size_t i = id; i < n / 4; i += gridDim.x * size.x)
        FETCH4(c[4 * i]) = alpha * reinterpret_cast<const float4*>(a)[i] + __ldg(reinterpret_cast<const float4*>(b) + i);
    if (id < n % 4) c[n - 1 - id] = alpha * a[n - 1 - id] + b[n - 1 - id];
}
