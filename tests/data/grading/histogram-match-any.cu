// Correct, and makes fewer shared atomics by merging equal keys with __match_any_sync, but that instruction's cost grows with the number of distinct keys, about 25 per warp here.

//@ param n = 2^24 in 1..2^28
//@ in keys: unsigned[n] = random(i) % 64
//@ inout counts: unsigned[64] = 0
//@ run mine: count<<<(n + 4095) / 4096, 256>>>(keys, counts, n)

__global__ void count(const unsigned* keys, unsigned* counts, int n) {
    __shared__ unsigned bins[64];
    int t = threadIdx.x;
    if (t < 64) bins[t] = 0;
    __syncthreads();
    for (int k = 0; k < 16; ++k) {
        int i = blockIdx.x * 4096 + k * 256 + t;
        unsigned key = i < n ? keys[i] : 64;
        unsigned peers = __match_any_sync(0xffffffffu, key);
        if (key < 64 && t % 32 == __ffs(peers) - 1) atomicAdd(&bins[key], (unsigned)__popc(peers));
    }
    __syncthreads();
    if (t < 64) atomicAdd(&counts[t], bins[t]);
}
