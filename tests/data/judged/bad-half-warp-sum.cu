// Right answer: warp-mask
// The upper half of the warp shuffles with the lower half's mask.
//@ param n = 4 in 1..64
//@ in a: int[n * 64]
//@ out sums: int[n * 4]
//@ run main: halves<<<n, 64>>>(a, sums)

__global__ void halves(const int *a, int *sums) {
    int i = blockIdx.x * 64 + threadIdx.x, v = a[i];
    unsigned mask = 0xffffu;
    for (int d = 8; d > 0; d >>= 1) v += __shfl_xor_sync(mask, v, d, 16);
    if (i % 16 == 0) sums[i / 16] = v;
}
