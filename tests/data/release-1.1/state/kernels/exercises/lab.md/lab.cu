//@ exercise lab.md
//@ author 
//@ param n = 4096 in 1..2^20
//@ inout x: float[n]
//@ run mine: scale<<<(n + 255) / 256, 32>>>(x, n)

__global__ void scale(float* x, int n) {
    int first = (blockIdx.x * 32 + threadIdx.x) * 8;
    for (int i = first; i < first + 8 && i < n; ++i) x[i] *= 2;
}
// solved with 1.1