// Single-pass scan with decoupled look-back: tickets order the tiles, and flag and value share one atomic 64-bit word.
//@ param n = 2^24 in 1..2^26
//@ in in: unsigned[n] = random(i) % 1000000
//@ out out: unsigned[n]
//@ let tiles = (n + 8191) / 8192
//@ scratch state: unsigned[2 * tiles + 2]
//@ run mine: clear<<<(2 * tiles + 257) / 256, 256>>>(state, 2 * tiles + 2); scan<<<tiles, 256>>>(in, out, state, n)

#include <cuda/atomic>

__device__ __forceinline__ unsigned warpScan(unsigned v) {
#pragma unroll
    for (int d = 1; d < 32; d *= 2) {
        unsigned up = __shfl_up_sync(0xffffffffu, v, d);
        if (threadIdx.x % 32 >= d) v += up;
    }
    return v;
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

using Word = unsigned long long;
using Status = cuda::atomic_ref<Word, cuda::thread_scope_device>;
constexpr Word OWN = 1ull << 32, PREFIX = 2ull << 32;

__global__ void clear(unsigned* state, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) state[i] = 0;
}

__global__ void __launch_bounds__(256) scan(const unsigned* __restrict__ in, unsigned* __restrict__ out, unsigned* state, int n) {
    __shared__ unsigned ticket, offset, sums[8];
    Word* status = reinterpret_cast<Word*>(state + 2);
    const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    if (threadIdx.x == 0) ticket = atomicAdd(state, 1u);
    __syncthreads();
    const int tile = ticket, base = tile * 8192 + warp * 1024 + lane * 4;
    const bool full = (tile + 1) * 8192 <= n;
    uint4 v[8];
    if (full) {
#pragma unroll
        for (int r = 0; r < 8; ++r) v[r] = *reinterpret_cast<const uint4*>(in + base + r * 128);
    } else {
#pragma unroll
        for (int r = 0; r < 8; ++r) v[r] = load4(in, base + r * 128, n);
    }
    unsigned carry = 0;
#pragma unroll
    for (int r = 0; r < 8; ++r) {
        unsigned own = v[r].x + v[r].y + v[r].z + v[r].w, upTo = warpScan(own);
        v[r].x += carry + upTo - own; v[r].y += v[r].x; v[r].z += v[r].y; v[r].w += v[r].z;
        carry += __shfl_sync(0xffffffffu, upTo, 31);
    }
    if (lane == 0) sums[warp] = carry;
    __syncthreads();
    unsigned before = 0, total = 0;
#pragma unroll
    for (int w = 0; w < 8; ++w) {
        if (w == warp) before = total;
        total += sums[w];
    }
    if (warp == 0) {
        if (lane == 0) Status(status[tile]).store(OWN | total, cuda::memory_order_relaxed);
        unsigned prefix = 0;
        for (int j = tile - 1 - lane;; j -= 32) {
            Word s;
            do {
                s = j >= 0 ? Status(status[j]).load(cuda::memory_order_relaxed) : PREFIX;
            } while (__any_sync(0xffffffffu, s < OWN));
            unsigned done = __ballot_sync(0xffffffffu, s >= PREFIX);
            unsigned mine = done == 0 || lane < __ffs(done) ? (unsigned)s : 0u;
            for (int d = 16; d > 0; d /= 2) mine += __shfl_xor_sync(0xffffffffu, mine, d);
            prefix += mine;
            if (done) break;
        }
        if (lane == 0) {
            Status(status[tile]).store(PREFIX | (prefix + total), cuda::memory_order_relaxed);
            offset = prefix;
        }
    }
    __syncthreads();
    before += offset;
#pragma unroll
    for (int r = 0; r < 8; ++r)
        store4(out, base + r * 128, n, make_uint4(v[r].x + before, v[r].y + before, v[r].z + before, v[r].w + before));
}
