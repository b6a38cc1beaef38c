// Consecutive words of local memory are in consecutive banks, and a bank delivers one word at a
// time. Neighbouring work-items read words that are `gap` apart. If they read different words of
// one bank at the same time, there is a bank conflict, and the reads happen one after another.

kernel void banks(global uint* sums, uint gap, uint rounds, uint seed, uint mask, uint key) {
    local uint tile[SPAN + RUN];
    for (uint i = get_local_id(0); i < SPAN + RUN; i += get_local_size(0)) {
        tile[i] = pattern(i, seed);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    // Without volatile, the compiler could read each word only once and keep it in a register.
    volatile local const uint* mine = tile + get_local_id(0) * gap % SPAN;
    uint sum = 0;
    for (uint round = 0; round < rounds; ++round) {
#pragma unroll
        for (int i = 0; i < RUN; ++i) sum += mine[i];
    }
    if ((sum & mask) == key) sums[get_global_id(0)] = sum;
}

// ---- Verification. shape: gap, rounds, work-group size.

uint expected(ulong id, uint key, ulong4 shape) {
    uint sum = 0;
    for (int i = 0; i < RUN; ++i) sum += pattern(id % shape.s2 * shape.s0 % SPAN + i, key);
    return sum * (uint)shape.s1;
}
