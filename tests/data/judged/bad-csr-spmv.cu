// Right answer: out-of-bounds
// The inner loop includes the row's end, so the last row reads past the values.
//@ param n = 100 in 4..2048
//@ in start: int[n + 1] = 3 * i
//@ in col: int[3 * n] = (i * 7) % n
//@ in val: float[3 * n]
//@ in x: float[n]
//@ out y: float[n]
//@ run main: spmv<<<(n + 63) / 64, 64>>>(start, col, val, x, y, n)

__global__ void spmv(const int *start, const int *col, const float *val, const float *x, float *y, int n) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= n) return;
    auto term = [=](int k) { return val[k] * x[col[k]]; };
    float sum = 0;
    const float *end = val + start[row + 1];
    for (const float *p = val + start[row]; p <= end; ++p) sum += term(p - val);
    y[row] = sum;
}
