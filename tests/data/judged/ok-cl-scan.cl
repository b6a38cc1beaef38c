// Right answer: none
// Every work-item reaches both barriers of each step.
//@ param n = 4 in 1..64
//@ in a: int[n * 64] = 2
//@ out b: int[n * 64]
//@ expect b = 2 * (i % 64 + 1)
//@ run main: scan<<<n, 64, 256>>>(a, b)

__kernel void scan(__global const int *a, __global int *b, __local int *s) {
    int l = get_local_id(0);
    s[l] = a[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int d = 1; d < 64; d *= 2) {
        int x = 0;
        if (l >= d) {
            x = s[l - d];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l >= d) s[l] += x;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    b[get_global_id(0)] = s[l];
}
