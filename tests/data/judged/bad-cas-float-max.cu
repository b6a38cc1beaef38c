// Right answer: race
// The CAS loop was replaced by an atomic read and a plain store.
//@ param n = 512 in 1..4096
//@ in a: float[n] = i + 1
//@ inout best: float[1] = 0
//@ expect best = n
//@ run main: findMax<<<(n + 63) / 64, 64>>>(a, best, n)

__device__ void atomicMaxFloat(float *p, float v) {
    int *bits = (int *)p;
    int old = atomicOr(bits, 0);
    if (__int_as_float(old) < v) *p = v;
}
__global__ void findMax(const float *a, float *best, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicMaxFloat(best, a[i]);
}
