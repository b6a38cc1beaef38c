// Right answer: none
// Bytes are converted to unsigned before they choose a bin.
//@ param n = 4096 in 256..65536
//@ in text: unsigned char[n] = (i * 37) % 256
//@ inout hist: int[256] = 0
//@ run main: count<<<4, 256>>>(text, hist, n)

__global__ void count(const unsigned char *text, int *hist, int n) {
    __shared__ int bins[256];
    bins[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        unsigned char c = text[i];
        atomicAdd(&bins[c], 1);
    }
    __syncthreads();
    atomicAdd(&hist[threadIdx.x], bins[threadIdx.x]);
}
