//@ param rows = 23 in 1..500
//@ param width = 333 in 1..2000
//@ in m: int[rows * width] = (i * 7919 + i / 13) % 211
//@ out stats: long[rows * 3]
//@ run stats: rowStats<<<5, 100>>>(m, stats, rows, width)
// One helper owns the shared array, and is called three times for each row.
__device__ __noinline__ long long blockSum(long long v)
{
    __shared__ long long part[100];
    part[threadIdx.x] = v;
    int left = blockDim.x;
    while (true) {
        __syncthreads();
        if (left == 1) break;
        int upper = (left + 1) / 2;
        if (threadIdx.x + upper < left) part[threadIdx.x] += part[threadIdx.x + upper];
        left = upper;
    }
    v = part[0];
    __syncthreads();
    return v;
}

__device__ __noinline__ long long moment(const int *row, int width, int centre, int power)
{
    if (power == 0) return width;
    long long acc = 0;
    for (int c = threadIdx.x; c < width; c += blockDim.x) {
        long long term = 1;
        for (int p = power; p--;) term *= row[c] - centre;
        acc += term;
    }
    return blockSum(acc);
}

__global__ void rowStats(const int *m, long long *stats, int rows, int width)
{
    for (int r = blockIdx.x; r < rows; r += gridDim.x) {
        const int *row = m + (size_t)r * width;
        int mean = moment(row, width, 0, 1) / moment(row, width, 0, 0);
        long long res[3] = { mean, moment(row, width, mean, 2), moment(row, width, mean, r % 4) };
        if (threadIdx.x < 3) stats[3 * r + threadIdx.x] = res[threadIdx.x];
    }
}
