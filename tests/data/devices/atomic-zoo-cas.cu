// Every update commutes with the others on its cell, so the order does not matter.
//@ param n = 1500 in 1..20000
//@ in v: int[n] = (i * 7717 + 13) % 10007
//@ inout cells: int[4] = 500
//@ inout masks: uint[6] = 65280 * (1 - i / 4) + 3
//@ inout big: long[3] = 1
//@ inout real: double[2] = 0
//@ inout peak: float[1] = 0
//@ inout tiny: uchar[8] = i
//@ run zoo: zoo<<<(n + 127) / 128, 128>>>(v, cells, masks, big, real, peak, tiny, n)
using u64 = unsigned long long;

__device__ void atomicMaxFloat(float *addr, float x) {
    int *p = (int *)addr, seen = atomicOr(p, 0);
    while (__int_as_float(seen) < x) {
        int was = atomicCAS(p, seen, __float_as_int(x));
        if (was == seen) break;
        seen = was;
    }
}
template <class T, class F> __device__ void update(T *p, F f) {
    T old = 0, assumed;
    do { assumed = old; old = atomicCAS(p, assumed, f(assumed)); } while (old != assumed);
}

__global__ void zoo(const int *v, int *cells, unsigned *masks, long long *big, double *real, float *peak, unsigned char *tiny, int n) {
    __shared__ float blockPeak;
    __shared__ int blockLeast;
    if (threadIdx.x == 0) { blockPeak = -1e30f; blockLeast = 1 << 30; }
    __syncthreads();
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        int x = v[i] - 5000;
        atomicMin_block(&blockLeast, x);
        atomicMaxFloat(&blockPeak, x * 0.5f);
        atomicMax(&cells[1], x);
        atomicSub(&cells[2], x);
        if (i == n / 2) atomicExch(&cells[3], x);
        atomicOr(&masks[0], 1u << (v[i] % 11 * 3));
        atomicAnd(&masks[1], ~(1u << (v[i] % 5 * 3)));
        atomicXor(&masks[2], v[i] * 2654435761u);
        atomicMax(&masks[3], (unsigned)x);
        atomicInc(&masks[4], 16);
        atomicDec(&masks[5], 22);
        atomicMin(&big[0], x * 4000000000LL);
        atomicMax((u64 *)&big[1], (u64)v[i] << 32 | i);
        atomicAdd(&real[0], x / 8.0);
        if (i % 16 == 0) {
            update((u64 *)&big[2], [=](u64 p) { return p * (v[i] + 1) % 1000000000039ull; });
            update((u64 *)&real[1], [=](u64 p) { return (u64)__double_as_longlong(__longlong_as_double(p) + x); });
            int byte = v[i] % 8, sh = byte % 4 * 8;     // an 8-bit add inside its word
            update((unsigned *)tiny + byte / 4, [=](unsigned w) { return (w & ~(255u << sh)) | (((w >> sh) + 37 & 255u) << sh); });
        }
    }
    __syncthreads();
    if (threadIdx.x == 0) { atomicMin(cells, blockLeast); atomicMaxFloat(peak, blockPeak); }
}
