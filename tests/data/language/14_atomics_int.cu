//@ param n = 200 in 1..1024
//@ in a: int[n]
//@ inout r: int[10] = 5
//@ inout u: uint[2] = 0
//@ inout w: ulong[2] = 0
//@ run serial: serial<<<1, 1>>>(a, r, u, w, n)
//@ run atomic: parallel<<<(n + 63) / 64, 64>>>(a, r, u, w, n)
__global__ void serial(const int* a, int* r, unsigned* u, unsigned long long* w, int n) {
    for (int i = 0; i < n; i++) {
        int v = a[i];
        r[0] += v; r[1] -= v; r[2] = min(r[2], v - i); r[3] = max(r[3], v + i);
        r[4] &= ~(1 << v); r[5] |= 1 << (v + 4); r[6] ^= v * i; r[7] = 42; r[8] += 2 * v; r[9] += v;
        u[0] = u[0] >= 16 ? 0 : u[0] + 1; u[1] = u[1] == 0 ? 16 : u[1] - 1;
        w[0] += (unsigned long long)v << 32; w[1] = max(w[1], (unsigned long long)v << 32 | i);
    }
}
__global__ void parallel(const int* a, int* r, unsigned* u, unsigned long long* w, int n) {
    __shared__ int total;
    if (threadIdx.x == 0) total = 0;
    __syncthreads();
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        int v = a[i];
        atomicAdd(&r[0], v); atomicSub(&r[1], v); atomicMin(&r[2], v - i); atomicMax(&r[3], v + i);
        atomicAnd(&r[4], ~(1 << v)); atomicOr(&r[5], 1 << (v + 4)); atomicXor(&r[6], v * i); atomicExch(&r[7], 42);
        int old = 0, assumed;
        do { assumed = old; old = atomicCAS(&r[8], assumed, assumed + 2 * v); } while (old != assumed);
        atomicAdd_block(&total, v);
        atomicInc(&u[0], 16); atomicDec(&u[1], 16);
        atomicAdd(&w[0], (unsigned long long)v << 32); atomicMax(&w[1], (unsigned long long)v << 32 | i);
    }
    __syncthreads();
    if (threadIdx.x == 0) atomicAdd_system(&r[9], total);
}
