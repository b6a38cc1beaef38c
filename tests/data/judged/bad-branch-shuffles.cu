// Right answer: warp-mask
// The even and odd masks are swapped, so no lane is in the mask that it passes.
//@ param n = 4 in 1..64
//@ in a: int[n * 32]
//@ out b: int[n * 32]
//@ run main: butterfly<<<n, 32>>>(a, b)

__global__ void butterfly(const int *a, int *b) {
    int i = blockIdx.x * 32 + threadIdx.x, v = a[i];
    if (threadIdx.x % 2 == 0)
        b[i] = v + __shfl_xor_sync(0xaaaaaaaa, v, 2);
    else
        b[i] = __shfl_xor_sync(0x55555555, v, 2) - v;
}
