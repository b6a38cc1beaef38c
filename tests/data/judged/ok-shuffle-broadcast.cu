// Right answer: none
// A __syncwarp orders the leader's shared store before the other lanes' loads.
//@ param n = 4 in 1..64
//@ in a: int[n * 128]
//@ out b: int[n * 128]
//@ run main: centre<<<n, 128>>>(a, b)

__global__ void centre(const int *a, int *b) {
    __shared__ int warpSum[4];
    int i = blockIdx.x * 128 + threadIdx.x, w = threadIdx.x / 32;
    if (threadIdx.x < 4) warpSum[threadIdx.x] = 0;
    __syncthreads();
    int v = a[i], sum = v;
    for (int d = 16; d; d /= 2) sum += __shfl_down_sync(0xffffffff, sum, d);
    if (threadIdx.x % 32 == 0) warpSum[w] = sum + 1;
    int first = __shfl_sync(0xffffffff, v, 0);
    __syncwarp();
    b[i] = warpSum[w] - first;
}
