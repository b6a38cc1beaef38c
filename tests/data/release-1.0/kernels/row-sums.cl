// sums[row] adds up a row of a, or with two INPUTS the products of the rows of a and b.

#define MATRICES                                                                                   \
    global const uint *restrict a, global const uint *restrict b, global uint *restrict sums,      \
        ulong rows, ulong cols
#define TERM(a, b, i) (INPUTS == 2 ? (a)[i] * (b)[i] : (a)[i])

// A work-item a row: neighbours read a whole row apart.
kernel void direct(MATRICES) {
    const ulong row = get_global_id(0);
    if (row < rows) {
        uint sum = 0;
        for (ulong col = 0; col < cols; ++col) sum += TERM(a, b, row * cols + col);
        sums[row] = sum;
    }
}

// The same, once the matrices have been transposed: now neighbours read side by side.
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

// A work-group a row: neighbours read side by side with no shuffle, then add their sums up.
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
