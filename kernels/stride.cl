// Every element is accessed exactly once, and the stride changes only the order. Each set of
// `stride` neighbouring work-items (`team` in the code) shares one contiguous part of the buffer.
// In each iteration they access `stride` consecutive elements, and then each of them moves forward
// by `stride` elements. PAD unused elements follow each such row of `stride` elements.

#ifndef PAD
#define PAD 0
#endif

ulong firstElement(ulong id, uint strideLog, ulong visits) {
    const ulong team = id >> strideLog;
    const ulong seat = id - (team << strideLog);
    return (team << strideLog) * visits + team * visits * PAD + seat;
}

// Asks for the elements of the work-item that is 16 cache lines further on. The work-items that
// share a line divide its visits among them.
void prefetchLater(global const uintv* data, ulong id, uint strideLog, ulong visits) {
#ifdef PREFETCH
    const ulong perLine = 64 / sizeof(uintv);
    const ulong later = min(id + 16 * perLine, (ulong)get_global_size(0) - 1);
    global const uintv* first = data + firstElement(later, strideLog, visits);
    for (ulong visit = id % perLine; visit < visits; visit += perLine) {
        fetchEarly(first + visit * ((1UL << strideLog) + PAD));
    }
#endif
}

kernel void strideRead(global const uintv* data, global uint* sums, uint strideLog, ulong visits,
                       uint mask, uint key) {
    const ulong id = get_global_id(0);
    const ulong stride = 1UL << strideLog;
    global const uintv* element = data + firstElement(id, strideLog, visits);
    prefetchLater(data, id, strideLog, visits);

    uintv lanes = 0;
#pragma unroll 8
    for (ulong visit = 0; visit < visits; ++visit, element += stride + PAD) {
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
    prefetchLater(data, id, strideLog, visits);

#pragma unroll 8
    for (ulong visit = 0; visit < visits; ++visit, element += stride + PAD) {
        const uintv serial = (uint)(id * visits + visit) * WIDTH + LANES + key;
        *element = NOISE(serial);
    }
}

// ---- Verification. shape: stride magnitude, granularity magnitude, 1 for writes.

bool isPadding(ulong i, ulong4 shape) {
    return PAD > 0 && i / WIDTH % ((1UL << shape.s0) + PAD) >= 1UL << shape.s0;
}
#define KEPT(i, shape) (shape.s2 && isPadding(i, shape) ? ~0u : 0u)

uint expected(ulong i, uint key, ulong4 shape) {
    const ulong stride = 1UL << shape.s0;
    const ulong visits = 1UL << shape.s1;
    if (shape.s2) {
        const ulong element = i / WIDTH - i / WIDTH / (stride + PAD) * PAD;
        const ulong id = (element >> (shape.s0 + shape.s1)) * stride + (element & (stride - 1));
        const ulong visit = (element >> shape.s0) & (visits - 1);
        const uint serial = (uint)((id * visits + visit) * WIDTH + i % WIDTH) + key;
        return isPadding(i, shape) ? 0 : NOISE(serial);
    }
    const ulong first = (i >> shape.s0) * (stride + PAD) * visits + (i & (stride - 1));
    uint sum = 0;
    for (ulong word = 0; word < visits * WIDTH; ++word) {
        sum += pattern((first + word / WIDTH * (stride + PAD)) * WIDTH + word % WIDTH, key);
    }
    return sum;
}
