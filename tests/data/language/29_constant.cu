//@ param n = 200 in 1..1024
//@ in a: float[n]
//@ in coeff: float[4] = i + 1
//@ out c: float[n]
//@ run horner: poly<<<(n + 63) / 64, 64>>>(a, c, n)
//@ expect c = 3 * (1 + 2 * a[i] + 3 * a[i] * a[i] + 4 * a[i] * a[i] * a[i]) + 7 + (i % 4 + 1) * 10 + 100 * (i % 3)
struct Settings { float gain; int offset; };
__constant__ float coeff[4];
__constant__ Settings settings = {3.0f, 7};
__device__ __constant__ int table[2][2] = {{10, 20}, {30, 40}};
__device__ const short hundreds[] = {0, 100, 200};
__global__ void poly(const float* a, float* c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float r = 0;
#pragma unroll
    for (int j = 3; j >= 0; j--) r = r * a[i] + coeff[j];
    c[i] = settings.gain * r + settings.offset + table[i / 2 % 2][i % 2] + hundreds[i % 3];
}
