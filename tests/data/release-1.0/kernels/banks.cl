// Local memory is dealt out over banks, word by word, and a bank serves one word at a time.
// Neighbouring work-items read `gap` words apart; those that meet in a bank take turns.

kernel void banks(global uint* sums, uint gap, uint rounds, uint seed, uint mask, uint key) {
    local uint tile[SPAN + RUN];
    for (uint i = get_local_id(0); i < SPAN + RUN; i += get_local_size(0)) {
        tile[i] = pattern(i, seed);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    // volatile, or the compiler would read each word once and keep it.
    volatile local const uint* mine = tile + get_local_id(0) * gap % SPAN;
    uint sum = 0;
    for (uint round = 0; round < rounds; ++round) {
#pragma unroll
        for (int i = 0; i < RUN; ++i) sum += mine[i];
    }
    if ((sum & mask) == key) sums[get_global_id(0)] = sum;
}
