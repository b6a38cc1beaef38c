// Right answer: none
// Lanes of one warp take a shared lock per bucket, with block fences.
//@ param n = 2 in 1..16
//@ in key: int[n * 64]
//@ out counts: int[n * 8]
//@ run main: tally<<<n, 64>>>(key, counts)

__global__ void tally(const int *key, int *counts) {
    __shared__ int locks[8], bucket[8];
    int t = threadIdx.x;
    if (t < 8) locks[t] = bucket[t] = 0;
    __syncthreads();
    int k = key[blockIdx.x * 64 + t] & 7;
    int *lock = &locks[k];
    while (atomicCAS(lock, 0, 1)) {}
    __threadfence_block();
    bucket[k]++;
    __threadfence_block();
    atomicExch(lock, 0);
    __syncthreads();
    if (t < 8) counts[blockIdx.x * 8 + t] = bucket[t];
}
