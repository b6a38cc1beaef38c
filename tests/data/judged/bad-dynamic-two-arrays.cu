// Right answer: out-of-bounds
// The launch pays for the floats and only half of the shorts.
//@ param n = 8 in 1..64
//@ in a: float[n * 128]
//@ out b: float[n * 128]
//@ run main: weigh<<<n, 128, 128 * 5>>>(a, b)

__global__ void weigh(const float *a, float *b) {
    extern __shared__ float pool[];
    float *value = pool;
    short *weight = (short *)&value[blockDim.x];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    value[t] = a[i];
    weight[t] = (short)(t % 5);
    __syncthreads();
    b[i] = value[(t + 1) % blockDim.x] * weight[blockDim.x - 1 - t];
}
