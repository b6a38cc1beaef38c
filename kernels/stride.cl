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

// ---- Verification. shape: stride magnitude, granularity magnitude, 1 for writes.

uint expected(ulong i, uint key, ulong4 shape) {
    const ulong stride = 1UL << shape.s0;
    const ulong visits = 1UL << shape.s1;
    if (shape.s2) {
        const ulong element = i / WIDTH;
        const ulong id = (element >> (shape.s0 + shape.s1)) * stride + (element & (stride - 1));
        const ulong visit = (element >> shape.s0) & (visits - 1);
        const uint serial = (uint)((id * visits + visit) * WIDTH + i % WIDTH) + key;
        return NOISE(serial);
    }
    const ulong first = (i >> shape.s0) * stride * visits + (i & (stride - 1));
    uint sum = 0;
    for (ulong word = 0; word < visits * WIDTH; ++word) {
        sum += pattern((first + (word / WIDTH << shape.s0)) * WIDTH + word % WIDTH, key);
    }
    return sum;
}
