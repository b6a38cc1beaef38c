// Right answer: none
// The second launch reads only the partial sums that the first one wrote.
//@ param n = 10 in 1..32
//@ in a: long[n * 32]
//@ scratch part: long[32]
//@ out total: long[1]
//@ run main: sum32<<<n, 32>>>(a, part, n * 32); sum32<<<1, 32>>>(part, total, n)

__global__ void sum32(const long long *from, long long *to, int len) {
    int i = blockIdx.x * 32 + threadIdx.x;
    long long v = i < len ? from[i] : 0;
    for (int d = 16; d > 0; d >>= 1) v += __shfl_down_sync(0xffffffff, v, d);
    if (threadIdx.x == 0) to[blockIdx.x] = v;
}
