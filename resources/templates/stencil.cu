// out[i] is the sum of the elements of `in` from i - RADIUS to i + RADIUS. Those outside count as 0.
//@ param n = 2^22 in 1..2^30
//@ param RADIUS = 4 in 0..128
//@ in in: float[n]
//@ out out: float[n]
//@ run direct: direct<<<(n + 255) / 256, 256>>>(in, out, n)
//@ run tiled: tiled<<<(n + 255) / 256, 256>>>(in, out, n)
//@ bytes 8 * n

// Each thread reads all of its neighbours from global memory.
__global__ void direct(const float* in, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float sum = 0;
    for (int k = i - RADIUS; k <= i + RADIUS; ++k)
        if (k >= 0 && k < n) sum += in[k];
    out[i] = sum;
}

// The block copies its elements and a halo on each side to shared memory, and reads them there.
__global__ void tiled(const float* in, float* out, int n) {
    __shared__ float tile[256 + 2 * RADIUS];
    int first = blockIdx.x * 256;
    for (int place = threadIdx.x; place < 256 + 2 * RADIUS; place += 256) {
        int k = first + place - RADIUS;
        tile[place] = k >= 0 && k < n ? in[k] : 0;
    }
    __syncthreads();
    float sum = 0;
    for (int k = 0; k <= 2 * RADIUS; ++k) sum += tile[threadIdx.x + k];
    if (first + threadIdx.x < n) out[first + threadIdx.x] = sum;
}
