// Reads every gap-th element of a set, again and again. Work-groups take the set's chunks in turn,
// round and round, so an element's next read comes only after all the others'. A set smaller than
// a chunk is repeated inside the group.

kernel void reread(global const uintv* data, global uint* sums, ulong count, ulong gap,
                   uint chunks, uint chunkLength, uint repeats, uint mask, uint key) {
    const uint chunk = (uint)get_group_id(0) % chunks;
    const ulong first = (ulong)chunk * chunkLength;
    const uint length = min((ulong)chunkLength, count - first);
    const ulong step = SPACED ? gap : 1;
    data += first * step;

    uintv lanes = 0;
    // mask & key is 0, but the compiler cannot know that the repeats read the same places.
    for (uint repeat = 0; repeat < repeats; ++repeat, data += mask & key) {
#pragma unroll 8
        for (uint i = get_local_id(0); i < length; i += GROUP) lanes += data[i * step];
    }
    // Rarely true in a timed launch, but only the loads can tell when, so all must be made.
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
