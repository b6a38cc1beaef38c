//@ run mine: scramble<<<(n + 127) / 128, (32, 4)>>>(in, out, n)

__device__ __forceinline__ unsigned f0(unsigned x) { return (x ^ (x >> 7)) * 5 + 1; }
__device__ __forceinline__ unsigned f1(unsigned x) { return x * 69069 + (x >> 9); }
__device__ __forceinline__ unsigned f2(unsigned x) { return (x + (x >> 11)) * 9 + 7; }
__device__ __forceinline__ unsigned f3(unsigned x) { return (x * 33) ^ (x >> 13); }

__device__ __forceinline__ unsigned apply(unsigned x, int kind) {
    switch (kind) {
    case 0: for (int r = 0; r < 128; ++r) x = f0(x); break;
    case 1: for (int r = 0; r < 128; ++r) x = f1(x); break;
    case 2: for (int r = 0; r < 128; ++r) x = f2(x); break;
    default: for (int r = 0; r < 128; ++r) x = f3(x);
    }
    return x;
}

__global__ void scramble(const unsigned* in, unsigned* out, int n) {
    int i = blockIdx.x * 128 + threadIdx.x * 4 + threadIdx.y;
    if (i < n) out[i] = apply(in[i], threadIdx.y);
}
