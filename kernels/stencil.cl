// out[i] is the sum of the 2 * radius + 1 elements from in[i - radius] to in[i + radius]. For an
// index outside the array, the first or the last element is used instead.

#define ARRAYS global const uint *restrict in, global uint *restrict out, long length, int radius
#define AT(i) in[clamp((long)(i), 0L, length - 1)]

// Each work-item reads all of its 2 * radius + 1 inputs from global memory.
kernel void fromGlobal(ARRAYS) {
    const long i = get_global_id(0);
    if (i < length) {
        uint sum = 0;
        for (int offset = -radius; offset <= radius; ++offset) sum += AT(i + offset);
        out[i] = sum;
    }
}

// The work-group copies its tile to local memory once, with a halo of `radius` extra elements on
// each side. Each work-item then reads its inputs from local memory.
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

// Each work-item computes WIDTH outputs. On a GPU, it first loads the inputs for all of them (the
// window) into registers. For that, the radius must be the compile-time constant RADIUS. RADIUS is
// negative if the window would be too large for the registers.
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
    // Near the ends of the array, or if RADIUS is negative, the kernel uses a sliding window. To
    // get the next sum, it adds one element and subtracts one.
    uint sum = 0;
    for (int offset = -radius; offset <= radius && first < length; ++offset) {
        sum += AT(first + offset);
    }
    for (long i = first; i < min(first + WIDTH, length); ++i) {
        out[i] = sum;
        sum += AT(i + radius + 1) - AT(i - radius);
    }
}

// ---- Verification. shape: length, radius.

uint expected(ulong i, uint key, ulong4 shape) {
    const long last = shape.s0 - 1, radius = shape.s1;
    uint sum = 0;
    for (long at = (long)i - radius; at <= (long)i + radius; ++at) {
        sum += pattern(at < 0 ? 0 : at > last ? last : at, key);
    }
    return sum;
}
