// Right answer: out-of-bounds
// The tap index is shifted by one, so the last tap lies past the constant array.
//@ param n = 700 in 8..8192
//@ in taps: float[5]
//@ in x: float[n]
//@ out y: float[n]
//@ run main: fir<<<(n + 127) / 128, 128>>>(x, y, n, 2)

__constant__ float taps[5];
__global__ void fir(const float *x, float *y, int n, int radius) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float acc = 0.f;
    for (int k = -radius; k <= radius; ++k)
        acc += taps[k + radius + 1] * x[min(max(i + k, 0), n - 1)];
    y[i] = acc;
}
