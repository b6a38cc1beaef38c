//@ param n = 4096 in 256..2^28
//@ in letters: uchar[n] = i * 7 % 251
//@ inout counts: uint[256] = 0
//@ run shared: count<<<4, 256>>>(letters, counts, n)

__global__ void count(const unsigned char* letters, unsigned int* counts, int n) {
    __shared__ unsigned int own[256];
    own[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&own[letters[i]], 1);
    __syncthreads();
    atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}
