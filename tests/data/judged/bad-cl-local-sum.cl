// Right answer: race
// The barrier in the loop names only global memory, but the tree is in local memory.
//@ param n = 8 in 1..64
//@ in a: int[n * 64]
//@ out sums: int[n]
//@ run main: sum<<<n, 64, 256>>>(a, sums)

__kernel void sum(__global const int *a, __global int *sums, __local int *s) {
    size_t l = get_local_id(0);
    s[l] = a[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t d = get_local_size(0) / 2; d > 0; d /= 2) {
        if (l < d) s[l] += s[l + d];
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
    if (l == 0) sums[get_group_id(0)] = s[0];
}
