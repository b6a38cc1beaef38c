//@ param n = 5000 in 1..2^24
//@ in values: float[n]
//@ inout total: float[1] = 0
//@ run atomic: oneByOne<<<(n + 255) / 256, 256>>>(values, total, n)
//@ run shuffled: shuffled<<<4, 256>>>(values, total, n)

__global__ void oneByOne(const float* values, float* total, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(total, values[i]);
}

__device__ float warpSum(float value) {
    for (int step = warpSize / 2; step > 0; step /= 2) value += __shfl_down_sync(0xffffffff, value, step);
    return value;
}

__global__ void shuffled(const float* values, float* total, int n) {
    __shared__ float partial[32];
    float sum = 0.0f;
#pragma unroll 1
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) sum += values[i];
    sum = warpSum(sum);
    if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = sum;
    __syncthreads();
    if (threadIdx.x >= 32) return;
    sum = warpSum(threadIdx.x < blockDim.x / 32 ? partial[threadIdx.x] : 0.0f);
    if (threadIdx.x == 0) atomicAdd(total, sum);
}
