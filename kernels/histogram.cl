// counts[b] is the number of elements that leave the remainder b when they are divided by `bins`.

#define ARRAYS global const uint *restrict in, global uint *counts, ulong length, uint bins

// This kernel makes one atomic operation on global memory per element. With fewer bins, more
// work-items update the same bin, and they have to wait for each other.
kernel void inGlobal(ARRAYS) {
    FOR_MY_SHARE(i, length) { atomic_inc(&counts[in[i] % bins]); }
}

// Each work-group first builds its own histogram in local memory. At the end, it adds that
// histogram to the one in global memory.
kernel void inLocal(ARRAYS, local uint* ours) {
    for (uint bin = get_local_id(0); bin < bins; bin += get_local_size(0)) ours[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_MY_SHARE(i, length) { atomic_inc(&ours[in[i] % bins]); }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint bin = get_local_id(0); bin < bins; bin += get_local_size(0)) {
        atomic_add(&counts[bin], ours[bin]);
    }
}
