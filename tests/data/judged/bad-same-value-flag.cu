// Right answer: race
// Many threads store their own different numbers in the flag.
//@ param n = 8 in 1..64
//@ in a: int[n * 128] = i % 11
//@ out found: int[n]
//@ run main: contains<<<n, 128>>>(a, found, 7)

__global__ void contains(const int *a, int *found, int needle) {
    __shared__ int hit;
    if (threadIdx.x == 0) hit = 0;
    __syncthreads();
    if (a[blockIdx.x * blockDim.x + threadIdx.x] == needle) hit = threadIdx.x + 1;
    __syncthreads();
    if (threadIdx.x == 0) found[blockIdx.x] = hit;
}
