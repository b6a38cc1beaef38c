// Right answer: race
// The lock's fences have block scope although different blocks take it.
//@ param n = 12 in 2..64
//@ in a: int[n] = i + 1
//@ inout mutex: int[1] = 0
//@ inout total: int[1] = 0
//@ expect total = n * (n + 1) / 2
//@ run main: add<<<n, 32>>>(a, mutex, total)

struct Lock {
    int *word;
    __device__ static void fence() { __threadfence_block(); }
    __device__ explicit Lock(int *w) : word(w) { while (atomicCAS(word, 0, 1) != 0) {} fence(); }
    __device__ ~Lock() { fence(); atomicExch(word, 0); }
};
__global__ void add(const int *a, int *mutex, int *total) {
    if (threadIdx.x == 0) {
        Lock guard(mutex);
        *total += a[blockIdx.x];
    }
}
