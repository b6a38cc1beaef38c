// Right answer: none
// Neighbouring threads write different bytes of one shared word.
//@ param n = 4 in 1..64
//@ in a: unsigned char[n * 128]
//@ out b: unsigned int[n * 32]
//@ run main: packBytes<<<n, 128>>>(a, b)

__global__ void packBytes(const unsigned char *a, unsigned *b) {
    __shared__ unsigned words[32];
    int t = threadIdx.x;
    if (t < 32) words[t] = 0;
    __syncthreads();
    unsigned char v = a[blockIdx.x * 128 + t] + 1;
    reinterpret_cast<unsigned char *>(words)[t] = v;
    __syncthreads();
    if (t < 32) b[blockIdx.x * 32 + t] = words[t];
}
