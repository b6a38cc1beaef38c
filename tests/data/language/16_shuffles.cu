//@ param blocks = 2 in 1..8
//@ in a: int[blocks * 64]
//@ out c: int[blocks * 64 * 5]
//@ run plain: plain<<<blocks, 64>>>(a, c)
//@ run shuffles: shuffles<<<blocks, 64>>>(a, c)
#define FULL_MASK 0xffffffffu
__global__ void plain(const int* a, int* c) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, lane = i % 32, sum = 0, scan = 0;
    const int* w = a + i - lane;
    for (int j = 0; j < 32; j++) { sum += w[j]; if (j <= lane) scan += w[j]; }
    int* o = c + 5 * i;
    o[0] = sum; o[1] = scan; o[2] = w[lane / 8 * 8 + 3]; o[3] = lane % 16 < 14 ? w[lane + 2] : w[lane]; o[4] = w[31 - lane];
}
__global__ void shuffles(const int* a, int* c) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % warpSize, v = a[i], scan = v;
    float sum = v;
    for (int d = warpSize / 2; d > 0; d >>= 1) sum += __shfl_xor_sync(FULL_MASK, sum, d);
    for (int d = 1; d < 32; d <<= 1) { int t = __shfl_up_sync(FULL_MASK, scan, d); if (lane >= d) scan += t; }
    int* o = c + 5 * i;
    o[0] = sum; o[1] = scan; o[2] = __shfl_sync(FULL_MASK, v, 3, 8);
    o[3] = (int)__shfl_down_sync(FULL_MASK, (double)v, 2, 16);
    o[4] = __shfl_sync(FULL_MASK, (long long)v << 40, 31 - lane) >> 40;
}
