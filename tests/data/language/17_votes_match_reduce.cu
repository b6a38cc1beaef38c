//@ param blocks = 2 in 1..8
//@ in a: int[blocks * 64]
//@ out c: uint[blocks * 64 * 10]
//@ run plain: plain<<<blocks, 64>>>(a, c)
//@ run warp: warp<<<blocks, 64>>>(a, c)
__global__ void plain(const int* a, unsigned* c) {
    int i = blockIdx.x * 64 + threadIdx.x;
    const int* w = a + i / 32 * 32;
    unsigned ballot = 0, any = 0, all = 1, peers = 0, sum = 0, bits = 0, count = 0, part = 0; int hi = 0;
    for (int j = 0; j < 32; j++) {
        if (w[j] > 3) { ballot |= 1u << j; part += w[j]; }
        if (w[j] == a[i]) peers |= 1u << j;
        any |= w[j] == 7; all &= w[j] > 0; sum += w[j]; bits |= 1 << w[j]; hi = max(hi, w[j] * j);
    }
    for (int j = 0; j < 64; j++) count += a[blockIdx.x * 64 + j] & 1;
    unsigned* o = c + 10 * i;
    o[0] = ballot; o[1] = any; o[2] = all; o[3] = peers; o[4] = sum; o[5] = bits; o[6] = hi; o[7] = count;
    o[8] = a[i] > 3 ? part : 0; o[9] = 0xffffffffu;
}
__global__ void warp(const int* a, unsigned* c) {
    const unsigned full = ~0u;
    int i = blockIdx.x * 64 + threadIdx.x, v = a[i], same;
    unsigned* o = c + 10 * i;
    unsigned mask = __ballot_sync(full, v > 3);
    o[0] = mask; o[1] = __any_sync(full, v == 7) != 0; o[2] = __all_sync(full, v > 0) != 0;
    o[3] = __match_any_sync(full, v); o[4] = __reduce_add_sync(full, v); o[5] = __reduce_or_sync(full, 1u << v);
    o[6] = __reduce_max_sync(full, v * (i % 32)); o[7] = __syncthreads_count(v & 1);
    if (v > 3) o[8] = __reduce_add_sync(mask, v); else o[8] = 0;
    __syncwarp();
    o[9] = __match_all_sync(full, i / 32, &same);
}
