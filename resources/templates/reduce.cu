//@ param n = 2^22 in 1..2^30
//@ in in: unsigned[n]
//@ inout total: unsigned[1] = 0
//@ run interleaved: interleaved<<<(n + 255) / 256, 256>>>(in, total, n)
//@ run sequential: sequential<<<(n + 255) / 256, 256>>>(in, total, n)
//@ run coarsened: coarsened<<<(n + 4095) / 4096, 256>>>(in, total, n)
//@ bytes 4 * n

// Each block adds up 256 elements with a tree. The threads that work lie further apart in every
// step, so all warps stay busy with a few threads each.
__global__ void interleaved(const unsigned* in, unsigned* total, int n) {
    __shared__ unsigned partial[256];
    int t = threadIdx.x, i = blockIdx.x * 256 + t;
    partial[t] = i < n ? in[i] : 0;
    for (int stride = 1; stride < 256; stride *= 2) {
        __syncthreads();
        if (t % (2 * stride) == 0) partial[t] += partial[t + stride];
    }
    if (t == 0) atomicAdd(total, partial[0]);
}

// The threads that work stay next to each other, so whole warps can rest.
__global__ void sequential(const unsigned* in, unsigned* total, int n) {
    __shared__ unsigned partial[256];
    int t = threadIdx.x, i = blockIdx.x * 256 + t;
    partial[t] = i < n ? in[i] : 0;
    for (int stride = 128; stride > 0; stride /= 2) {
        __syncthreads();
        if (t < stride) partial[t] += partial[t + stride];
    }
    if (t == 0) atomicAdd(total, partial[0]);
}

// Each thread first adds up 16 elements by itself, so the tree is only a small part of the work.
__global__ void coarsened(const unsigned* in, unsigned* total, int n) {
    __shared__ unsigned partial[256];
    int t = threadIdx.x;
    unsigned sum = 0;
    for (int k = 0; k < 16; ++k) {
        int i = blockIdx.x * 4096 + k * 256 + t;
        sum += i < n ? in[i] : 0;
    }
    partial[t] = sum;
    for (int stride = 128; stride > 0; stride /= 2) {
        __syncthreads();
        if (t < stride) partial[t] += partial[t + stride];
    }
    if (t == 0) atomicAdd(total, partial[0]);
}
