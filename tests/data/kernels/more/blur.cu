//@ param n = 2048 in 256..2^28
//@ in weights: float[5]
//@ in in: float[n + 4]
//@ out out: float[n]
//@ run direct: direct<<<n / 128, 128>>>(in, out)
//@ run staged: staged<<<n / 128, 128>>>(in, out)

__constant__ float weights[5];

__global__ void direct(const float* in, float* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0.0f;
    for (int k = 0; k < 5; ++k) sum += weights[k] * in[i + k];
    out[i] = sum;
}

__global__ void staged(const float* in, float* out) {
    __shared__ float stage[132];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    stage[threadIdx.x] = in[i];
    if (threadIdx.x < 4) stage[128 + threadIdx.x] = in[i + 128];
    __syncthreads();
    float sum = 0.0f;
    for (int k = 0; k < 5; ++k) sum += weights[k] * stage[threadIdx.x + k];
    out[i] = sum;
}
