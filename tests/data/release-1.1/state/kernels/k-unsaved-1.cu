//@ param n = 1000003 in 1024..2^28
//@ in x: float[n]
//@ inout y: float[n]
//@ run plain: saxpy<<<(n + 255) / 256, 256>>>(n, 2, x, y)

__global__ void saxpy(int n, float a, const float* x, float* y) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] = a * x[i] + y[i];
}
// typed in 1.1