// Right answer: barrier-divergence
// Spare work-items return before the barrier, which OpenCL forbids.
//@ param n = 100 in 1..4096
//@ in a: float[n]
//@ out b: float[n]
//@ run main: pairs<<<(n + 63) / 64, 64>>>(a, b, n)

__kernel void pairs(__global const float *a, __global float *b, int n) {
    __local float s[64];
    int g = get_global_id(0), l = get_local_id(0);
    if (g >= n) return;
    s[l] = a[g];
    barrier(CLK_LOCAL_MEM_FENCE);
    b[g] = s[l] + (l > 0 ? s[l - 1] : 0.0f);
}
