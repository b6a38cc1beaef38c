// WRONG when n % 1024 is 1009 to 1023: only a full block loads its halo, but an almost full last block needs part of it too, and sums zeros instead.
//@ param n = 2^24 in 1..2^28
//@ in in: float[n + 16]
//@ out out: float[n]
//@ run mine: windowSums<<<(n + 1023) / 1024, 256>>>(in, out, n)

__global__ void windowSums(const float* in, float* out, int n) {
    __shared__ float tile[1040];
    int t = threadIdx.x, base = blockIdx.x * 1024;
    for (int k = 0; k < 4; ++k) {
        int j = k * 256 + t;
        tile[j] = base + j < n + 16 ? in[base + j] : 0.0f;
    }
    if (t < 16) tile[1024 + t] = base + 1024 <= n ? in[base + 1024 + t] : 0.0f;
    __syncthreads();
    for (int k = 0; k < 4; ++k) {
        int j = k * 256 + t;
        float s = 0;
        for (int d = 0; d <= 16; ++d) s += tile[j + d];
        if (base + j < n) out[base + j] = s;
    }
}
