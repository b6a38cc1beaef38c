// Right answer: none
// All 32 phases run, so the asserted order holds.
//@ param n = 2 in 1..32
//@ in a: int[n * 32] = 31 - i % 32
//@ out b: int[n * 32]
//@ expect b = i % 32
//@ run main: brick<<<n, 16>>>(a, b)

#include <assert.h>
__global__ void brick(const int *a, int *b) {
    __shared__ int s[32];
    int t = threadIdx.x;
    for (int k = t; k < 32; k += 16) s[k] = a[blockIdx.x * 32 + k];
    __syncthreads();
    for (int phase = 0; phase < 2 * blockDim.x; phase++) {
        int k = 2 * t + (phase & 1);
        if (k < 31 && s[k] > s[k + 1]) { int x = s[k]; s[k] = s[k + 1]; s[k + 1] = x; }
        __syncthreads();
    }
    for (int k = t; k < 32; k += 16) {
        b[blockIdx.x * 32 + k] = s[k];
        assert(k == 0 || s[k - 1] <= s[k]);
    }
}
