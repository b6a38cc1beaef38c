// Right answer: none
// Spare work-items return only after the barrier.
//@ param n = 100 in 1..4096
//@ in a: float[n]
//@ out b: float[n]
//@ run main: pairs<<<(n + 63) / 64, 64>>>(a, b, n)

__kernel void pairs(__global const float *a, __global float *b, int n) {
    __local float s[64];
    int g = get_global_id(0), l = get_local_id(0);
    if (g < n) s[l] = a[g];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (g >= n) return;
    b[g] = s[l] + (l > 0 ? s[l - 1] : 0.0f);
}
