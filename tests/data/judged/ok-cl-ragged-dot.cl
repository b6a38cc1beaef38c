// Right answer: none
// Spare work-items put zeros in their local slots.
//@ param n = 150 in 1..4096
//@ in a: float[n]
//@ in b: float[n]
//@ out part: float[(n + 63) / 64]
//@ run main: dotp<<<(n + 63) / 64, 64>>>(a, b, part, n)

__kernel void dotp(__global const float *a, __global const float *b, __global float *part, int n) {
    __local float prod[64];
    int g = get_global_id(0), l = get_local_id(0);
    if (g < n) prod[l] = a[g] * b[g];
    else prod[l] = 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l == 0) {
        float sum = 0.0f;
        for (int k = 0; k < 64; k++) sum += prod[k];
        part[get_group_id(0)] = sum;
    }
}
