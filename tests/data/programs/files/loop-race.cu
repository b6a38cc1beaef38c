__global__ void total(float* out) {
    __shared__ float s[256];
    int t = threadIdx.x;
    s[t] = 1;
    __syncthreads();
    for (int d = 128; d >= 32; d /= 2) {
        if (t < d) s[t] += s[t + d];
    }
    if (t == 0) *out = s[0];
}
int main() {
    float* out;
    cudaMalloc(&out, sizeof(float));
    total<<<1, 256>>>(out);
    cudaFree(out);
}
