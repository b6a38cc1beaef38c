// Right answer: launch-failed
// A block may be at most 64 threads deep, and this one is 128.
//@ param n = 4 in 1..64
//@ in a: int[n * 256]
//@ out b: int[n * 256]
//@ expect b = a[i] + 1
//@ run main: volume<<<n, (2, 1, 128)>>>(a, b)

__global__ void volume(const int *a, int *b) {
    int t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    b[blockIdx.x * 256 + t] = a[blockIdx.x * 256 + t] + 1;
}
