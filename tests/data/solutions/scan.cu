//@ let parts = (n + 2047) / 2048
//@ scratch totals: unsigned[parts]
//@ run mine: addParts<<<parts, 512>>>(in, totals, n); scanTotals<<<1, 1024>>>(totals, parts); scanParts<<<parts, 512>>>(in, totals, out, n)

__device__ __forceinline__ unsigned warpScan(unsigned v) {
#pragma unroll
    for (int d = 1; d < 32; d *= 2) {
        unsigned up = __shfl_up_sync(0xffffffffu, v, d);
        if (threadIdx.x % 32 >= d) v += up;
    }
    return v;
}

// Returns the sum of v over earlier threads, and sets total to the sum over the block.
__device__ __forceinline__ unsigned blockScan(unsigned v, unsigned& total) {
    __shared__ unsigned sums[32];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    unsigned upTo = warpScan(v);
    if (lane == 31) sums[warp] = upTo;
    __syncthreads();
    unsigned own = lane < blockDim.x / 32 ? sums[lane] : 0;
    unsigned all = warpScan(own);
    total = __shfl_sync(0xffffffffu, all, 31);
    unsigned before = __shfl_sync(0xffffffffu, all - own, warp);
    __syncthreads();  // sums may be used again
    return before + upTo - v;
}

__device__ __forceinline__ uint4 load4(const unsigned* p, int i, int n) {
    if (i + 4 <= n) return *reinterpret_cast<const uint4*>(p + i);
    return make_uint4(i < n ? p[i] : 0, i + 1 < n ? p[i + 1] : 0, i + 2 < n ? p[i + 2] : 0, 0);
}

__device__ __forceinline__ void store4(unsigned* p, int i, int n, uint4 v) {
    if (i + 4 <= n) {
        *reinterpret_cast<uint4*>(p + i) = v;
    } else {
        if (i < n) p[i] = v.x;
        if (i + 1 < n) p[i + 1] = v.y;
        if (i + 2 < n) p[i + 2] = v.z;
    }
}

__global__ void addParts(const unsigned* in, unsigned* totals, int n) {
    uint4 v = load4(in, (blockIdx.x * blockDim.x + threadIdx.x) * 4, n);
    unsigned total;
    blockScan(v.x + v.y + v.z + v.w, total);
    if (threadIdx.x == 0) totals[blockIdx.x] = total;
}

__global__ void scanTotals(unsigned* totals, int count) {
    unsigned carry = 0;
    for (int base = 0; base < count; base += blockDim.x * 4) {
        int i = base + threadIdx.x * 4;
        uint4 v = load4(totals, i, count);
        unsigned total, s = carry + blockScan(v.x + v.y + v.z + v.w, total);
        store4(totals, i, count, make_uint4(s, s + v.x, s + v.x + v.y, s + v.x + v.y + v.z));
        carry += total;
    }
}

__global__ void scanParts(const unsigned* in, const unsigned* totals, unsigned* out, int n) {
    int i = (blockIdx.x * blockDim.x + threadIdx.x) * 4;
    uint4 v = load4(in, i, n);
    unsigned total, offset = totals[blockIdx.x];
    v.x += offset + blockScan(v.x + v.y + v.z + v.w, total);
    v.y += v.x; v.z += v.y; v.w += v.z;
    store4(out, i, n, v);
}
