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

#if ON_CPU
// A CPU's work-group has only one work-item here, so nothing else uses its counters.
#define COUNT(counter) ++(counter)
#else
#define COUNT(counter) atomic_inc(&(counter))
#endif

// Each work-item loads four elements at a time. Local memory holds `slice` bins, so more bins need
// one pass over the array for each slice. With few bins, there are `copies` counters for each, so
// that neighbouring work-items (on a CPU, successive elements) do not wait for the same one.
kernel void tuned(ARRAYS, local uint* ours, uint slice, uint copies) {
    const uint item = get_local_id(0), items = get_local_size(0);
    for (uint first = 0; first < bins; first += slice) {
        for (uint place = item; place < slice * copies; place += items) ours[place] = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        FOR_MY_SHARE(i, length / 4) {
            const uint4 bin = ((global const uint4*)in)[i] % bins - first;
            const uint4 place = bin * copies + ((item + (uint4)(0, 1, 2, 3)) & (copies - 1));
            if (bin.x < slice) COUNT(ours[place.x]);
            if (bin.y < slice) COUNT(ours[place.y]);
            if (bin.z < slice) COUNT(ours[place.z]);
            if (bin.w < slice) COUNT(ours[place.w]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint bin = item; bin < min(slice, bins - first); bin += items) {
            uint sum = 0;
            for (uint copy = 0; copy < copies; ++copy) {
                sum += ours[bin * copies + ((bin + copy) & (copies - 1))];
            }
            if (sum > 0) atomic_add(&counts[first + bin], sum);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (ulong i = length / 4 * 4; i < length && get_global_id(0) == 0; ++i) {
        atomic_inc(&counts[in[i] % bins]);
    }
}
