// Right answer: none
// Fences on both sides of the ticket publish the partial sums to the last block.
//@ param n = 16 in 2..64
//@ in a: int[n * 64]
//@ scratch partial: int[n]
//@ inout ticket: unsigned int[1] = 0
//@ out total: int[1]
//@ run main: sumAll<<<n, 64>>>(a, partial, ticket, total)

__device__ int blockSum(int v) {
    __shared__ int s[64];
    s[threadIdx.x] = v;
    __syncthreads();
    for (int d = 32; d; d >>= 1) {
        if (threadIdx.x < d) s[threadIdx.x] += s[threadIdx.x + d];
        __syncthreads();
    }
    int r = s[0];
    __syncthreads();
    return r;
}
__global__ void sumAll(const int *a, int *partial, unsigned *ticket, int *total) {
    __shared__ bool last;
    int sum = blockSum(a[blockIdx.x * 64 + threadIdx.x]);
    if (threadIdx.x == 0) {
        partial[blockIdx.x] = sum;
        __threadfence();
        last = atomicInc(ticket, gridDim.x - 1) == gridDim.x - 1;
        __threadfence();
    }
    __syncthreads();
    if (last) {
        sum = blockSum(threadIdx.x < gridDim.x ? partial[threadIdx.x] : 0);
        if (threadIdx.x == 0) *total = sum;
    }
}
