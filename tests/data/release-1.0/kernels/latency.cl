// Each load gives the address of the next, so none can start before the last has ended, and the
// order is random, so no prefetcher can guess it.
kernel void chase(global const uint* next, global uint* end, uint start, uint loads) {
    uint word = start;
#pragma unroll 8
    for (uint load = 0; load < loads; ++load) {
        word = next[word];
    }
    *end = word;
}
