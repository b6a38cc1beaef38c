// Right answer: race
// The barrier names only local memory, but the exchange goes through global memory.
//@ param n = 4 in 1..64
//@ in a: int[n * 64] = i
//@ inout stage: int[n * 64] = 0
//@ out b: int[n * 64]
//@ expect b = (i ^ 63) + 1
//@ run main: mirror<<<n, 64>>>(a, stage, b)

kernel void mirror(global const int *a, global int *stage, global int *b) {
    int g = get_global_id(0);
    stage[g] = a[g] + 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    b[g] = stage[g ^ 63];
}
