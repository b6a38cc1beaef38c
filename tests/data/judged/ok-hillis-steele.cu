// Right answer: none
// Double buffering makes one barrier a step enough.
//@ param n = 4 in 1..64
//@ in a: int[n * 128] = 1
//@ out b: int[n * 128]
//@ expect b = i % 128 + 1
//@ run main: scan<<<n, 128>>>(a, b)

__global__ void scan(const int *a, int *b) {
    __shared__ int buf[2][128];
    int t = threadIdx.x, src = 0;
    buf[0][t] = a[blockIdx.x * 128 + t];
    __syncthreads();
    for (int off = 1; off < 128; off <<= 1) {
        int dst = src ^ 1;
        buf[dst][t] = buf[src][t] + (t >= off ? buf[src][t - off] : 0);
        __syncthreads();
        src = dst;
    }
    b[blockIdx.x * 128 + t] = buf[src][t];
}
