//@ param n = 200 in 1..1024
//@ in a: int[n]
//@ inout r: int[18] = 3
//@ inout f: float[1] = 0
//@ run serial: serial<<<1, 1>>>(a, r, f, n)
//@ run atomic: parallel<<<(n + 63) / 64, 64>>>(a, r, f, n)
#pragma OPENCL EXTENSION cl_khr_global_int32_base_atomics : enable
void add_float(volatile __global float* p, float v) {
    union { unsigned int u; float f; } old, next;
    do { old.f = *p; next.f = old.f + v; } while (atomic_cmpxchg((volatile __global unsigned int*)p, old.u, next.u) != old.u);
}
__kernel void serial(__global const int* a, __global int* r, __global float* f, int n) {
    for (int i = 0; i < n; i++) {
        int v = a[i];
        r[v]++; r[8] -= v; r[9]--; r[10] = min(r[10], v - i); r[11] = max(r[11], v + i);
        r[12] &= ~(1 << v); r[13] |= 4 << v; r[14] ^= v * i; r[15] = 9; r[16] += v; r[17]++; f[0] += v;
    }
}
__kernel void parallel(__global const int* a, __global int* r, __global float* f, int n) {
    __local int bins[8];
    int i = get_global_id(0), l = get_local_id(0);
    if (l < 8) bins[l] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < n) {
        int v = a[i];
        atomic_inc(&bins[v]); atomic_sub(r + 8, v); atomic_dec(r + 9); atomic_min(r + 10, v - i); atomic_max(r + 11, v + i);
        atomic_and(r + 12, ~(1 << v)); atomic_or(r + 13, 4 << v); atomic_xor(r + 14, v * i); atomic_xchg(r + 15, 9);
        atom_add(r + 16, v); atom_inc(r + 17); add_float(f, v);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < 8) atomic_add(r + l, bins[l]);
}
