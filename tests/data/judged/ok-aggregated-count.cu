// Right answer: none
// The leader is a member of the ballot's mask, and only members shuffle.
//@ param n = 4 in 1..64
//@ in a: int[n * 64] = i % 4
//@ inout counter: int[1] = 0
//@ inout list: int[n * 64] = 0
//@ expect counter = n * 32
//@ run main: filter<<<n, 64>>>(a, counter, list)

__global__ void filter(const int *a, int *counter, int *list) {
    int i = blockIdx.x * 64 + threadIdx.x, lane = threadIdx.x & 31;
    bool odd = a[i] & 1;
    unsigned m = __ballot_sync(0xffffffff, odd);
    if (odd) {
        int leader = __ffs(m) - 1, base = 0;
        if (lane == leader) base = atomicAdd(counter, __popc(m));
        base = __shfl_sync(m, base, leader);
        list[base + __popc(m & ((1u << lane) - 1))] = i;
    }
}
