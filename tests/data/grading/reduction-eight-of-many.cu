// Correct but slow: the grid grows with n, but only the first 8 blocks work and the others leave at once.
//@ param n = 2^24 in 1..2^28
//@ in in: unsigned[n] = random(i) % 1000000
//@ inout total: unsigned[1] = 0
//@ run mine: sum<<<(n + 4095) / 4096, 256>>>(in, total, n)

__device__ unsigned warpSum(unsigned v) {
    for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(0xffffffffu, v, d);
    return v;
}

// The result is valid in thread 0.
__device__ unsigned blockSum(unsigned v) {
    __shared__ unsigned warps[32];
    v = warpSum(v);
    if (threadIdx.x % 32 == 0) warps[threadIdx.x / 32] = v;
    __syncthreads();
    if (threadIdx.x < 32) v = warpSum(threadIdx.x < blockDim.x / 32 ? warps[threadIdx.x] : 0u);
    return v;
}

__global__ void sum(const unsigned* in, unsigned* total, int n) {
    int workers = min((int)gridDim.x, 8);
    if (blockIdx.x >= workers) return;
    unsigned s = 0;
    for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += workers * 256) s += in[i];
    s = blockSum(s);
    if (threadIdx.x == 0) atomicAdd(total, s);
}
