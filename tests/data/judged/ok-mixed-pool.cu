// Right answer: none
// The doubles start at an offset that is rounded up to eight bytes.
//@ param n = 4 in 1..64
//@ in a: int[n * 33]
//@ out b: double[n * 33]
//@ expect b = 3 * a[i]
//@ run main: mix<<<n, 33, 400>>>(a, b)

__global__ void mix(const int *a, double *b) {
    extern __shared__ __align__(16) unsigned char raw[];
    size_t offset = blockDim.x * sizeof(int);
    offset = (offset + 7) & ~size_t(7);
    int *keys = (int *)raw;
    double *twice = (double *)(raw + offset);
    int t = threadIdx.x, r = blockDim.x - 1 - t, base = blockIdx.x * blockDim.x;
    keys[r] = a[base + r];
    twice[r] = 2.0 * a[base + r];
    __syncthreads();
    b[base + t] = keys[t] + twice[t];
}
