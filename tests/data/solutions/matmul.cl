//@ run mine: multiply<<<((n + 31) / 32, (m + 31) / 32), (32, 4)>>>(a, b, c, m, n, k)

__kernel void multiply(__global const float* a, __global const float* b, __global float* c, int m, int n, int k) {
    __local float ta[32][32] __attribute__((aligned(16)));
    __local float tb[32][32];
    int x = get_local_id(0), y = get_local_id(1) * 8;
    int col = get_global_id(0), row = get_group_id(1) * 32 + y;
    float sum[8];
    for (int i = 0; i < 8; ++i) sum[i] = 0.0f;
    for (int k0 = 0; k0 < k; k0 += 32) {
#pragma unroll
        for (int i = 0; i < 8; ++i) {
            ta[y + i][x] = row + i < m && k0 + x < k ? a[(row + i) * k + k0 + x] : 0.0f;
            tb[y + i][x] = k0 + y + i < k && col < n ? b[(k0 + y + i) * n + col] : 0.0f;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (int s = 0; s < 32; ++s) {
            float v = tb[s][x];
#pragma unroll
            for (int i = 0; i < 8; ++i) sum[i] += ta[y + i][s] * v;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#pragma unroll
    for (int i = 0; i < 8; ++i)
        if (row + i < m && col < n) c[(row + i) * n + col] = sum[i];
}
