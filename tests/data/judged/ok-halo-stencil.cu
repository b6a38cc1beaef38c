// Right answer: none
// The halo cells are set to zero at the ends of the array.
//@ param n = 4 in 1..64
//@ in a: float[n * 64]
//@ out b: float[n * 64]
//@ run main: blur<<<n, 64>>>(a, b, n * 64)

__global__ void blur(const float *a, float *b, int len) {
    __shared__ float s[66];
    int t = threadIdx.x, i = blockIdx.x * 64 + t;
    s[t + 1] = a[i];
    if (t == 0) s[0] = i > 0 ? a[i - 1] : 0.f;
    if (t == 63) s[65] = i + 1 < len ? a[i + 1] : 0.f;
    __syncthreads();
    b[i] = s[t] + s[t + 1] + s[t + 2];
}
