//@ param n = 2048 in 256..2^26
//@ in values: int[n]
//@ out sums: int[n]
//@ run plain: scan<<<n / 256, 128>>>(values, sums)

// A prefix sum in each work-group, up a tree and down again.
kernel void scan(global const int* values, global int* sums) {
    local int tree[256];
    int t = get_local_id(0);
    int first = get_group_id(0) * 256;
    tree[t] = values[first + t];
    tree[t + 128] = values[first + t + 128];
#pragma unroll 1
    for (int step = 1; step <= 128; step *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        int at = (t + 1) * 2 * step - 1;
        if (at < 256) tree[at] += tree[at - step];
    }
#pragma unroll 1
    for (int step = 64; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        int at = (t + 1) * 2 * step - 1;
        if (at + step < 256) tree[at + step] += tree[at];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[first + t] = tree[t];
    sums[first + t + 128] = tree[t + 128];
}
