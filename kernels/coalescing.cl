// Access k goes to element offset + k * gap, and neighbouring work-items make consecutive accesses.
// Each work-item makes up to VISITS accesses, so that many can be in progress at the same time.
// From one of them to the next, k increases by GROUP, which is the work-group size.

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
    // This test is rarely true in a timed launch. It depends on the sum, so the compiler cannot
    // remove any of the loads.
    if ((laneSum(lanes) & mask) == key) sums[get_global_id(0)] = laneSum(lanes);
}

kernel void gapWrite(global uintv* data, ulong count, ulong offset, ulong gap, uint key) {
    FOR_MY_ACCESSES(k, data[offset + k * gap] = NOISE((uint)k * WIDTH + LANES + key))
}

// ---- Verification. shape: count, offset, gap, 1 for writes, which leave the poison between them.

bool isWritten(ulong i, ulong4 shape) {
    const ulong past = i / WIDTH - shape.s1, k = past / shape.s2;
    return i / WIDTH >= shape.s1 && k * shape.s2 == past && k < shape.s0;
}
#define KEPT(i, shape) (shape.s3 && !isWritten(i, shape) ? ~0u : 0u)

uint expected(ulong i, uint key, ulong4 shape) {
    if (shape.s3) {
        const ulong k = (i / WIDTH - shape.s1) / shape.s2;
        return isWritten(i, shape) ? NOISE((uint)(k * WIDTH + i % WIDTH) + key) : 0;
    }
    uint sum = 0;
    for (int word = 0; word < VISITS * WIDTH; ++word) {
        const ulong k = (i / GROUP * VISITS + word / WIDTH) * GROUP + i % GROUP;
        sum += k < shape.s0 ? pattern((shape.s1 + k * shape.s2) * WIDTH + word % WIDTH, key) : 0;
    }
    return sum;
}
