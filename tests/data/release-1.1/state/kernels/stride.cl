// Every element is accessed exactly once, and the stride changes only the order. Each set of
// `stride` neighbouring work-items (`team` in the code) shares one contiguous part of the buffer.
// In each iteration they access `stride` consecutive elements, and then each of them moves forward
// by `stride` elements.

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

    // This test is rarely true in a timed launch. It depends on the sum, so the compiler cannot
    // remove any of the loads.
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
// edited in 1.1