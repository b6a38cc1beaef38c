// Correct, coalesced and with plenty of blocks, but runs a whole shared tree with modulo tests and barriers for every 256 elements.

//@ param rows = 4096 in 1..16384
//@ param cols = 4096 in 1..16384
//@ in a: float[rows * cols]
//@ out sums: float[rows]
//@ run mine: rowSums<<<rows, 256>>>(a, sums, cols)

__global__ void rowSums(const float* a, float* sums, int cols) {
    __shared__ float part[256];
    int t = threadIdx.x;
    float total = 0;
    for (int base = 0; base < cols; base += 256) {
        part[t] = base + t < cols ? a[blockIdx.x * cols + base + t] : 0.0f;
        __syncthreads();
        for (int d = 1; d < blockDim.x; d *= 2) {
            if (t % (2 * d) == 0) part[t] += part[t + d];
            __syncthreads();
        }
        if (t == 0) total += part[0];
    }
    if (t == 0) sums[blockIdx.x] = total;
}
