// counts[b] is how many elements leave the remainder b when divided by `bins`.

#define ARRAYS global const uint *restrict in, global uint *counts, ulong length, uint bins

// Every element is an atomic operation on global memory. The fewer the bins, the longer the queues.
kernel void inGlobal(ARRAYS) {
    FOR_MY_SHARE(i, length) { atomic_inc(&counts[in[i] % bins]); }
}

// Each group counts into a histogram of its own in local memory, and adds that in at the end.
kernel void inLocal(ARRAYS, local uint* ours) {
    for (uint bin = get_local_id(0); bin < bins; bin += get_local_size(0)) ours[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_MY_SHARE(i, length) { atomic_inc(&ours[in[i] % bins]); }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint bin = get_local_id(0); bin < bins; bin += get_local_size(0)) {
        atomic_add(&counts[bin], ours[bin]);
    }
}
