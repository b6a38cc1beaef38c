// The kernel reads every gap-th element of the working set many times. Each work-group reads one
// chunk of the set. Consecutive work-groups take consecutive chunks, and start again after the last
// one, so the rest of the set is read before a chunk is read again. If the set is small and has
// only one chunk, each work-group reads it `repeats` times.

kernel void reread(global const uintv* data, global uint* sums, ulong count, ulong gap,
                   uint chunks, uint chunkLength, uint repeats, uint mask, uint key) {
    const uint chunk = (uint)get_group_id(0) % chunks;
    const ulong first = (ulong)chunk * chunkLength;
    const uint length = min((ulong)chunkLength, count - first);
    const ulong step = SPACED ? gap : 1;
    data += first * step;

    uintv lanes = 0;
    // mask & key is always 0, but the compiler does not know that, so it must repeat the loads.
    for (uint repeat = 0; repeat < repeats; ++repeat, data += mask & key) {
        // Each iteration makes eight loads with no branch between them, so that they can overlap.
        uint i = get_local_id(0);
        global const uintv* mine = data + i * step;
#pragma unroll 1
        for (; i + 7 * GROUP < length; i += 8 * GROUP, mine += 8 * GROUP * step) {
#pragma unroll
            for (uint k = 0; k < 8; ++k) lanes += mine[k * GROUP * step];
        }
        if (i < length) {
            uintv last[7];
#pragma unroll
            for (uint k = 0; k < 7; ++k) last[k] = i + k * GROUP < length ? mine[k * GROUP * step] : 0;
#pragma unroll
            for (uint k = 0; k < 7; ++k) lanes += last[k];
        }
    }
    // This test is rarely true in a timed launch. It depends on the sum, so the compiler cannot
    // remove any of the loads.
    if ((laneSum(lanes) & mask) == key) {
        atomic_add(&sums[(ulong)chunk * GROUP + get_local_id(0)], laneSum(lanes));
    }
}

// ---- Verification. shape: count, gap, chunk length, repeats. The sums are added to the poison.

#define KEPT(i, shape) ~0u

uint expected(ulong i, uint key, ulong4 shape) {
    const ulong first = i / GROUP * shape.s2;
    uint sum = 0;
    for (ulong k = first + i % GROUP; k < min(first + shape.s2, shape.s0); k += GROUP) {
        for (int lane = 0; lane < WIDTH; ++lane) sum += pattern(k * shape.s1 * WIDTH + lane, key);
    }
    return sum * (uint)shape.s3;
}
