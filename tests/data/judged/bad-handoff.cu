// Right answer: race
// The producer raises the flag before it writes the message.
//@ param n = 2 in 1..16
//@ in a: int[n]
//@ out b: int[n]
//@ expect b = a[i] + 10
//@ run main: handoff<<<n, 64>>>(a, b)

__global__ void handoff(const int *a, int *b) {
    __shared__ int message, ready;
    if (threadIdx.x == 0) { ready = 0; message = 0; }
    __syncthreads();
    if (threadIdx.x == 32) {
        atomicExch(&ready, 1);
        __threadfence_block();
        message = a[blockIdx.x] + 10;
    } else if (threadIdx.x == 0) {
        while (atomicAdd(&ready, 0) == 0) {}
        __threadfence_block();
        b[blockIdx.x] = message;
    }
}
