// out[i] adds the 2 * radius + 1 elements around in[i]. Past an end, the end element repeats.

#define ARRAYS global const uint *restrict in, global uint *restrict out, long length, int radius
#define AT(i) in[clamp((long)(i), 0L, length - 1)]

// Every work-item fetches its whole neighbourhood from global memory.
kernel void fromGlobal(ARRAYS) {
    const long i = get_global_id(0);
    if (i < length) {
        uint sum = 0;
        for (int offset = -radius; offset <= radius; ++offset) sum += AT(i + offset);
        out[i] = sum;
    }
}

// The group fetches its tile and a halo on each side once, and shares them in local memory.
kernel void fromLocal(ARRAYS, local uint* tile) {
    const int lane = get_local_id(0), size = get_local_size(0);
    const long i = get_global_id(0);
    for (int k = lane; k < size + 2 * radius; k += size) tile[k] = AT(i - lane - radius + k);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < length) {
        uint sum = 0;
        for (int k = 0; k <= 2 * radius; ++k) sum += tile[lane + k];
        out[i] = sum;
    }
}

// A work-item makes WIDTH outputs from one window in registers. That needs the radius at compile
// time, as RADIUS; it is negative where the window would be too large.
#define REACH ((RADIUS + WIDTH - 1) / WIDTH)
kernel void tuned(ARRAYS) {
    const long first = get_global_id(0) * WIDTH;
#if RADIUS >= 0
    if (first >= REACH * WIDTH && first + (REACH + 1) * WIDTH <= length) {
        uintv sums = 0;
#if ON_CPU
#pragma unroll
        for (int offset = -RADIUS; offset <= RADIUS; ++offset) {
            sums += loadLanes(in + first + offset);
        }
#else
        uint window[(2 * REACH + 1) * WIDTH];
#pragma unroll
        for (int k = 0; k <= 2 * REACH; ++k) {
            storeLanes(((global const uintv*)(in + first))[k - REACH], window + k * WIDTH);
        }
#pragma unroll
        for (int offset = -RADIUS; offset <= RADIUS; ++offset) {
            sums += loadLanes(window + REACH * WIDTH + offset);
        }
#endif
        streamOut(sums, (global uintv*)(out + first));
        return;
    }
#endif
    // Otherwise the window slides: one element comes in and one goes out.
    uint sum = 0;
    for (int offset = -radius; offset <= radius && first < length; ++offset) {
        sum += AT(first + offset);
    }
    for (long i = first; i < min(first + WIDTH, length); ++i) {
        out[i] = sum;
        sum += AT(i + radius + 1) - AT(i - radius);
    }
}
