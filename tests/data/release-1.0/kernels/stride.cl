// Every element is visited exactly once; only the order changes. `stride` neighbouring work-items
// form a team that walks through its own stretch of the buffer, side by side.

ulong firstElement(ulong id, uint strideLog, ulong visits) {
    const ulong team = id >> strideLog;
    const ulong seat = id - (team << strideLog);
    return (team << strideLog) * visits + seat;
}

kernel void strideRead(global const uintv* data, global uint* sums, uint strideLog, ulong visits,
                       uint mask, uint key) {
    const ulong id = get_global_id(0);
    const ulong stride = 1UL << strideLog;
    global const uintv* element = data + firstElement(id, strideLog, visits);

    uintv lanes = 0;
#pragma unroll 8
    for (ulong visit = 0; visit < visits; ++visit, element += stride) {
        lanes += *element;
    }

    // Never true in a timed launch, but the compiler cannot know, so it must keep every load.
    const uint sum = laneSum(lanes);
    if ((sum & mask) == key) {
        sums[id] = sum;
    }
}

kernel void strideWrite(global uintv* data, uint strideLog, ulong visits, uint key) {
    const ulong id = get_global_id(0);
    const ulong stride = 1UL << strideLog;
    global uintv* element = data + firstElement(id, strideLog, visits);

#pragma unroll 8
    for (ulong visit = 0; visit < visits; ++visit, element += stride) {
        const uintv serial = (uint)(id * visits + visit) * WIDTH + LANES + key;
        *element = NOISE(serial);
    }
}
