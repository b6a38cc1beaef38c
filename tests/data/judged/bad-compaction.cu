// Right answer: race
// The threads read the block's base without waiting for thread 0 to store it.
//@ param n = 1000 in 1..8192
//@ in a: int[n]
//@ inout kept: int[n] = 0
//@ inout size: int[1] = 0
//@ run main: compact<<<(n + 127) / 128, 128>>>(a, kept, size, n)

__global__ void compact(const int *a, int *kept, int *size, int n) {
    __shared__ int here, base;
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (threadIdx.x == 0) here = base = 0;
    __syncthreads();
    bool keep = i < n && a[i] > 3;
    int slot;
    if (keep) slot = atomicAdd(&here, 1);
    __syncthreads();
    if (threadIdx.x == 0) base = atomicAdd(size, here);
    if (keep) kept[base + slot] = a[i];
}
