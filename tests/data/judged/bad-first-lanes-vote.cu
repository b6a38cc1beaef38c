// Right answer: warp-mask
// The mask has 19 bits although 20 lanes vote.
//@ param n = 8 in 1..64
//@ in a: int[n * 20]
//@ out big: int[n]
//@ run main: vote<<<n, 32>>>(a, big, 20)

__global__ void vote(const int *a, int *big, int width) {
    int lane = threadIdx.x;
    if (lane < width) {
        unsigned members = (1u << (width - 1)) - 1;
        unsigned yes = __ballot_sync(members, a[blockIdx.x * width + lane] > 3);
        if (lane == 0) big[blockIdx.x] = __popc(yes);
    }
}
