// Right answer: none
// The warps take different roles and then meet at one barrier.
//@ param n = 4 in 1..64
//@ in a: int[n * 64]
//@ in b: int[n * 64]
//@ out c: int[n * 128]
//@ run main: interleave<<<n, 128>>>(a, b, c)

__global__ void interleave(const int *a, const int *b, int *c) {
    __shared__ int s[128];
    int t = threadIdx.x, base = blockIdx.x * 64;
    if (t < 64) {
        s[2 * t] = a[base + t];
    } else {
        s[2 * (t - 64) + 1] = -b[base + t - 64];
    }
    __syncthreads();
    c[2 * base + t] = s[t];
}
