// Right answer: uninitialised
// The unset w of each float4 is copied through shared memory and added to the result.
//@ param n = 4 in 1..64
//@ in xyz: float[n * 64 * 3]
//@ out e: float[n * 64]
//@ run main: energy<<<n, 64>>>(xyz, e)

__device__ float4 loadPoint(const float *p) {
    float4 v;
    v.x = p[0]; v.y = p[1]; v.z = p[2];
    return v;
}
__global__ void energy(const float *xyz, float *e) {
    __shared__ float4 pts[64];
    int i = blockIdx.x * 64 + threadIdx.x;
    pts[threadIdx.x] = loadPoint(xyz + 3 * i);
    __syncthreads();
    float4 q = pts[(threadIdx.x + 7) & 63];
    e[i] = q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w;
}
