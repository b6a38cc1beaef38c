//@ param n = 512 in 64..2^22
//@ in starts: int[n + 1] = i / 8 * 36 + i % 8 * (i % 8 + 1) / 2
//@ in columns: int[5 * n] = i * 37 % n
//@ in values: float[5 * n]
//@ in x: float[n]
//@ out y: float[n]
//@ run rows: rows<<<n / 64, 64>>>(starts, columns, values, x, y)

// The rows have from 1 to 8 entries, so the lanes leave the loop one after another.
__global__ void rows(const int* starts, const int* columns, const float* values, const float* x, float* y) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0.0f;
#pragma unroll 1
    for (int k = starts[row]; k < starts[row + 1]; ++k)
        sum += values[k] * x[columns[k]];
    y[row] = sum;
}
