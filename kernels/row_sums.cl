// sums[row] is the sum of that row of a. If INPUTS is 2, it is the dot product of that row of a and
// the same row of b.

#define MATRICES                                                                                   \
    global const uint *restrict a, global const uint *restrict b, global uint *restrict sums,      \
        ulong rows, ulong cols
#define TERM(a, b, i) (INPUTS == 2 ? (a)[i] * (b)[i] : (a)[i])

// There is one work-item per row, so neighbouring work-items read elements a whole row apart.
kernel void direct(MATRICES) {
    const ulong row = get_global_id(0);
    if (row < rows) {
        uint sum = 0;
        for (ulong col = 0; col < cols; ++col) sum += TERM(a, b, row * cols + col);
        sums[row] = sum;
    }
}

// There is still one work-item per row, but the matrices have been transposed first. Neighbouring
// work-items now read consecutive elements.
kernel void shuffled(MATRICES) {
    const ulong row = get_global_id(0);
    uint sum = 0;
#if !ON_CPU
#pragma unroll 32
#endif
    for (ulong col = 0; col < cols; ++col) {
        sum += TERM(a, b, col * rows + min(row, rows - 1));
        keepInStep();
    }
    if (row < rows) sums[row] = sum;
}

// There is one work-group per row, so neighbouring work-items read consecutive vectors without a
// transpose. At the end, the work-group adds up the sums of its work-items.
kernel void cooperative(MATRICES) {
    local uint partial[GROUP];
    const ulong row = get_group_id(0), pieces = cols / WIDTH;
    uintv lanes = 0;
#pragma unroll 4
    for (ulong piece = get_local_id(0); piece < pieces; piece += GROUP) {
        lanes += TERM((global const uintv*)a, (global const uintv*)b, row * pieces + piece);
    }
    const uint sum = groupSum(laneSum(lanes), partial);
    if (get_local_id(0) == 0) sums[row] = sum;
}

// ---- Verification. shape: cols.

uint expected(ulong row, uint key, ulong4 shape) {
    uint sum = 0;
    for (ulong i = row * shape.s0; i < (row + 1) * shape.s0; ++i) {
        sum += pattern(i, key) * (INPUTS == 2 ? pattern(i, arrayKey(key, 1)) : 1);
    }
    return sum;
}
