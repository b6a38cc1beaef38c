// Access k goes to element offset + k * gap, and neighbouring work-items make neighbouring
// accesses. Each makes VISITS of them, a work-group apart, to keep enough in flight.

#define FOR_MY_ACCESSES(k, BODY)                                                                   \
    const ulong first = get_group_id(0) * GROUP * VISITS + get_local_id(0);                        \
    if (first + (VISITS - 1) * GROUP < count) {                                                    \
        _Pragma("unroll 8") for (int visit = 0; visit < VISITS; ++visit) {                         \
            const ulong k = first + visit * GROUP;                                                 \
            BODY;                                                                                  \
        }                                                                                          \
    } else {                                                                                       \
        for (ulong k = first; k < count; k += GROUP) BODY;                                         \
    }

kernel void gapRead(global const uintv* data, global uint* sums, ulong count, ulong offset,
                    ulong gap, uint mask, uint key) {
    uintv lanes = 0;
    FOR_MY_ACCESSES(k, lanes += data[offset + k * gap])
    // Never true in a timed launch, but the compiler cannot know, so it must keep every load.
    if ((laneSum(lanes) & mask) == key) sums[get_global_id(0)] = laneSum(lanes);
}

kernel void gapWrite(global uintv* data, ulong count, ulong offset, ulong gap, uint key) {
    FOR_MY_ACCESSES(k, data[offset + k * gap] = NOISE((uint)k * WIDTH + LANES + key))
}
