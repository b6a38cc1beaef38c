// Persistent blocks take chunks of 4096 elements from an atomic work queue, which a first launch resets.

//@ param rows = 4096 in 1..16384
//@ param cols = 4096 in 1..16384
//@ in a: float[rows * cols]
//@ in b: float[rows * cols]
//@ out c: float[rows * cols]
//@ scratch next: unsigned[1]
//@ run mine: reset<<<1, 1>>>(next); add<<<min(792, (rows * cols + 4095) / 4096), 256>>>(a, b, c, next, rows * cols)

__global__ void reset(unsigned* next) { *next = 0; }

__global__ void add(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c, unsigned* next, int count) {
    __shared__ unsigned ticket;
    for (;;) {
        if (threadIdx.x == 0) ticket = atomicAdd(next, 1u);
        __syncthreads();
        int first = ticket * 4096;
        __syncthreads();  // everyone has read the ticket before it is replaced
        if (first >= count) return;
        if (first + 4096 <= count) {
#pragma unroll
            for (int k = 0; k < 4; ++k) {
                int q = first / 4 + k * 256 + threadIdx.x;
                float4 x = __ldg((const float4*)a + q), y = __ldg((const float4*)b + q);
                ((float4*)c)[q] = make_float4(x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w);
            }
        } else {
            for (int i = first + threadIdx.x; i < count; i += 256) c[i] = a[i] + b[i];
        }
    }
}
