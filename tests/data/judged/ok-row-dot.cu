// Right answer: none
// The accumulator is declared unset but assigned before the loop.
//@ param n = 48 in 1..256
//@ in m: float[n * n]
//@ in x: float[n]
//@ out y: float[n]
//@ run main: matvec<<<(n + 31) / 32, 32>>>(m, x, y, n)

__global__ void matvec(const float *m, const float *x, float *y, int n) {
    int r, c;
    float sum;
    r = blockIdx.x * blockDim.x + threadIdx.x;
    if (r < n) {
        sum = 0;
        for (c = 0; c < n; c++) sum += m[r * n + c] * x[c];
        y[r] = sum;
    }
}
