// A copy that launches only `groups` work-groups for each compute unit, so that each of them must
// come back for more.

//@ param length = DEVICE_IS_CPU ? 1 << 22 : DEVICE_ARRAY_BYTES / 4 in 1..2^32
//@ param workgroup = 128 in 32,64,128,256,512,1024
//@ param IN_FLIGHT as in-flight = 1 in 1,2,4,8,16
//@ param groups = 16 in 1..32
//@ in in: float[length]
//@ out out: float[length]
//@ expect out = in[i]
//@ run copy: copy<<<groups * DEVICE_UNITS, workgroup>>>(in, out, length)

// A work-item makes IN_FLIGHT loads, waits for them together, and stores them. Only then does it
// make its next loads.
kernel void copy(global const float* in, global float* out, long length) {
    const long size = get_local_size(0), step = get_global_size(0) * IN_FLIGHT;
#pragma unroll 1
    for (long first = get_group_id(0) * size * IN_FLIGHT; first < length; first += step) {
        const long i = first + get_local_id(0);
        float values[IN_FLIGHT];
#pragma unroll
        for (int p = 0; p < IN_FLIGHT; ++p) values[p] = in[min(i + p * size, length - 1)];
#pragma unroll
        for (int p = 0; p < IN_FLIGHT; ++p) {
            if (i + p * size < length) out[i + p * size] = values[p];
        }
#if DEVICE_IS_CPU
        // Without this, a core would run the whole loop for one work-item after another.
        barrier(CLK_LOCAL_MEM_FENCE);
#endif
    }
}

//@ bytes 8 * length
//@ steps 8 * length
//@ sweep groups = 1,2,3,4,6,8,12,16 by in-flight
//@ title Occupancy
//@ summary Copies an array with few work-items, to show how many loads a GPU needs under way.
//@ counted each float is read once and written once (8 × length).
//@ about length: Length | elements | How many floats are copied.
//@ about workgroup: Work-group size | work-items | How many work-items one work-group has.
//@ about in-flight: Loads in flight | loads per work-item | How many loads a work-item makes
//@     before it waits for the first of them.
//@ about groups: Work-groups per compute unit | How many work-groups are launched for each compute
//@     unit. If they do not all fit on it at once, the others wait their turn.
//@ guide Little's law says that bandwidth = bytes in flight / latency. Here the bytes in flight are
//@     4 × compute units × work-groups × work-group size × loads per work-item. The chart counts
//@     each byte twice, because it is also written. The latency experiment gives the latency.
//@ guide
//@ guide With few bytes in flight, an H100 reaches about 0.85 of what the law gives, and twice the
//@     work-groups give nearly twice the bandwidth. Then loads begin to queue, their latency grows,
//@     and the curve flattens at the memory's limit.
//@ guide
//@ guide Compare the curves. Twice the loads per work-item do nearly as much as twice the
//@     work-groups, so a kernel with low occupancy can still be fast.
//@ cpu A core runs one work-group at a time and fetches ahead by itself, so Little's law does not
//@     describe these curves on a CPU.

// ---- For the tests and the recordings.
//@ small length = 1009; workgroup = 32; in-flight = 2; groups = 3
//@ record workgroup = 32,512; in-flight = 1
//@ record length = 2^22; in-flight = 1
