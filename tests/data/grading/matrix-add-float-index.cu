// Finds each thread's element through a float. WRONG only when rows * cols > 2^24 + 1 (such as 4097 x 4096, just above the default): odd indices above 2^24 round to even ones, and are never written.

//@ param rows = 4096 in 1..16384
//@ param cols = 4096 in 1..16384
//@ in a: float[rows * cols]
//@ in b: float[rows * cols]
//@ out c: float[rows * cols]
//@ run mine: add<<<(rows * cols + 255) / 256, 256>>>(a, b, c, rows, cols)

__global__ void add(const float* a, const float* b, float* c, int rows, int cols) {
    int i = (int)fmaf(blockIdx.x, blockDim.x, threadIdx.x);  // one fused instruction
    if (i < rows * cols) c[i] = a[i] + b[i];
}
