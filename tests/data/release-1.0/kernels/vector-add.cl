// A grid-stride loop: however many work-items there are, together they cover the whole array.
// On a CPU each takes RUN elements at a time, since a core wants neighbours to itself.

#define RUN (ON_CPU ? 16384 : 1)

kernel void vectorAdd(global const uint* restrict a, global const uint* restrict b,
                      global uint* restrict c, ulong length) {
    for (ulong first = get_global_id(0) * RUN; first < length; first += get_global_size(0) * RUN) {
        for (ulong i = first; i < min(first + RUN, length); ++i) {
            c[i] = a[i] + b[i];
        }
    }
}
