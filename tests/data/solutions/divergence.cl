//@ run mine: scramble<<<(n + 255) / 256, 256>>>(in, out, n)

__kernel void scramble(__global const uint* in, __global uint* out, int n) {
    __local uint tile[4][72];
    int t = get_local_id(0), i = get_global_id(0), kind = t / 64;
    tile[t % 4][t / 4] = i < n ? in[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint x = tile[kind][t % 64];
    if (kind == 0) {
        for (int r = 0; r < 128; ++r) x = (x ^ (x >> 7)) * 5 + 1;
    } else if (kind == 1) {
        for (int r = 0; r < 128; ++r) x = x * 69069 + (x >> 9);
    } else if (kind == 2) {
        for (int r = 0; r < 128; ++r) x = (x + (x >> 11)) * 9 + 7;
    } else {
        for (int r = 0; r < 128; ++r) x = (x * 33) ^ (x >> 13);
    }
    tile[kind][t % 64] = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < n) out[i] = tile[t % 4][t / 4];
}
