//@ param n = 200 in 1..1024
//@ in a: float[n]
//@ inout f: float[2] = 0
//@ inout d: double[2] = 0
//@ run serial: serial<<<1, 1>>>(a, f, d, n)
//@ run atomic: parallel<<<(n + 63) / 64, 64>>>(a, f, d, n)
__device__ float atomicMaxFloat(float* p, float v) {
    int* q = (int*)p; int old = *q, assumed;
    do { assumed = old; old = atomicCAS(q, assumed, __float_as_int(fmaxf(v, __int_as_float(assumed)))); } while (assumed != old);
    return __int_as_float(old);
}
__device__ double atomicAddDouble(double* p, double v) {
    unsigned long long* q = (unsigned long long*)p; unsigned long long old = *q, assumed;
    do { assumed = old; old = atomicCAS(q, assumed, __double_as_longlong(v + __longlong_as_double(assumed))); } while (assumed != old);
    return __longlong_as_double(old);
}
__global__ void serial(const float* a, float* f, double* d, int n) {
    for (int i = 0; i < n; i++) { f[0] += a[i]; f[1] = fmaxf(f[1], a[i] * i); d[0] += a[i] * 0.5; d[1] += a[i] * a[i]; }
}
__global__ void parallel(const float* a, float* f, double* d, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    atomicAdd(f, a[i]); atomicMaxFloat(f + 1, a[i] * i);
    __threadfence();
    atomicAdd(d, a[i] * 0.5); atomicAddDouble(d + 1, a[i] * a[i]);
}
