// This is a grid-stride loop, so any number of work-items can process the whole array. On a CPU,
// each work-item takes RUN consecutive elements at a time, because a core is fastest when it
// accesses contiguous memory.

#define RUN (ON_CPU ? 16384 : 1)

kernel void vectorAdd(global const uint* restrict a, global const uint* restrict b,
                      global uint* restrict c, ulong length) {
    for (ulong first = get_global_id(0) * RUN; first < length; first += get_global_size(0) * RUN) {
        for (ulong i = first; i < min(first + RUN, length); ++i) {
            c[i] = a[i] + b[i];
        }
    }
}
