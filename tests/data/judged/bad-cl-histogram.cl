// Right answer: race
// The groups merge their bins into the global histogram with plain additions.
//@ param n = 2000 in 256..16384
//@ in a: int[n]
//@ inout hist: int[8] = 0
//@ run main: histogram<<<4, 64>>>(a, hist, n)

__kernel void histogram(__global const int *a, __global int *hist, int n) {
    __local int bins[8];
    int l = get_local_id(0);
    if (l < 8) bins[l] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_global_id(0); i < n; i += get_global_size(0)) atomic_inc(&bins[a[i] & 7]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < 8) hist[l] += bins[l];
}
