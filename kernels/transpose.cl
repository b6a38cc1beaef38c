// A transpose sets out[col][row] = in[row][col]. GROUP is the work-group size.

#define MATRICES global const uint *restrict in, global uint *restrict out, ulong rows, ulong cols
#define INLINE __attribute__((always_inline))

// This kernel only copies the matrix. Its bandwidth is the target for the transposes below.
kernel void copy(MATRICES) {
    const ulong first = get_global_id(0) * WIDTH;
    if (first + WIDTH <= rows * cols) {
        streamOut(*(global const uintv*)(in + first), (global uintv*)(out + first));
    } else {
        for (ulong i = first; i < rows * cols; ++i) out[i] = in[i];
    }
}

// Neighbouring work-items read consecutive elements, but their writes are `rows` elements apart.
kernel void naive(MATRICES) {
    const uint groupsAcross = (cols + GROUP - 1) / GROUP;
    const ulong row = (uint)get_group_id(0) / groupsAcross;
    const ulong col = (ulong)((uint)get_group_id(0) % groupsAcross) * GROUP + get_local_id(0);
    if (col < cols) {
        out[col * rows + row] = in[row * cols + col];
    }
}

// The work-group writes a square tile to local memory row by row, and reads it back column by
// column. Neighbouring work-items then access consecutive elements of global memory, both when they
// read and when they write. `pitch` is the number of words per row of the tile.
INLINE void throughTile(global const uint* in, global uint* out, ulong rows, ulong cols,
                        local uint* tile, uint side, uint pitch, ulong top, ulong left) {
    const uint height = min((ulong)side, rows - top), width = min((ulong)side, cols - left);
    const uint lane = get_local_id(0);
    in += top * cols + left;
    out += left * rows + top;
#pragma unroll 16
    for (uint first = 0; first < side * side; first += GROUP) {
        const uint y = (first + lane) / side, x = (first + lane) % side;
        tile[y * pitch + x] = in[min(y, height - 1) * cols + min(x, width - 1)];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 16
    for (uint first = 0; first < side * side; first += GROUP) {
        const uint x = (first + lane) / side, y = (first + lane) % side;
        if (y < height && x < width) out[x * rows + y] = tile[y * pitch + x];
    }
}

// With 32 banks of local memory, a whole column of this tile is in the same bank. Reading a column
// therefore causes bank conflicts.
kernel void tiled(MATRICES) {
    local uint tile[32 * 32];
    const uint across = (cols + 31) / 32, id = get_group_id(0);
    throughTile(in, out, rows, cols, tile, 32, 32, id / across * 32UL, id % across * 32UL);
}

// The tile has one unused word per row. The words of a column are then in different banks, which
// avoids the bank conflicts.
kernel void padded(MATRICES) {
    local uint tile[32 * 33];
    const uint across = (cols + 31) / 32, id = get_group_id(0);
    throughTile(in, out, rows, cols, tile, 32, 33, id / across * 32UL, id % across * 32UL);
}

#if !ON_CPU
// The tiles are SIDE x SIDE, and larger than above if the device allows it. Consecutive work-groups
// go down a column of tiles in the input, so they write neighbouring parts of the output.
kernel void tuned(MATRICES) {
    local uint tile[SIDE * (SIDE + 1)];
    const uint down = (rows + SIDE - 1) / SIDE, id = get_group_id(0);
    const ulong top = (ulong)(id % down) * SIDE, left = (ulong)(id / down) * SIDE;
    if (top + SIDE > rows || left + SIDE > cols || GROUP < SIDE) {
        throughTile(in, out, rows, cols, tile, SIDE, SIDE + 1, top, left);
        return;
    }
    // A whole tile needs no checks of its bounds, so all its loads can start at once.
    const uint x = get_local_id(0) % SIDE, y = get_local_id(0) / SIDE;
    in += (top + y) * cols + left + x;
    out += (left + y) * rows + top + x;
#pragma unroll
    for (uint i = 0; i < SIDE; i += GROUP / SIDE) tile[(y + i) * (SIDE + 1) + x] = in[i * cols];
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint i = 0; i < SIDE; i += GROUP / SIDE) out[i * rows] = tile[x * (SIDE + 1) + y + i];
}
#else
// On a CPU, each work-item transposes a 16 x 16 tile in vector registers. It takes four rounds, and
// each round separates the even and the odd components of every pair of rows.
kernel void tuned(MATRICES) {
    const ulong across = (cols + 15) / 16;
    const ulong top = get_global_id(0) / across * 16, left = get_global_id(0) % across * 16;
    if (top + 16 > rows || left + 16 > cols) {
        for (ulong row = top; row < min(top + 16, rows); ++row)
            for (ulong col = left; col < min(left + 16, cols); ++col)
                out[col * rows + row] = in[row * cols + col];
        return;
    }
    uint16 line[5][16];
#pragma unroll
    for (int i = 0; i < 16; ++i) line[0][i] = vload16(0, in + (top + i) * cols + left);
#pragma unroll
    for (int step = 0; step < 32; ++step) {
        const int round = step / 8, i = step % 8;
        line[round + 1][i] = (uint16)(line[round][2 * i].even, line[round][2 * i + 1].even);
        line[round + 1][i + 8] = (uint16)(line[round][2 * i].odd, line[round][2 * i + 1].odd);
    }
#pragma unroll
    for (int i = 0; i < 16; ++i) {
        global uint* target = out + (left + i) * rows + top;
        if (rows % 16 == 0) streamOut(line[4][i], (global uint16*)target);
        else vstore16(line[4][i], 0, target);
    }
}
#endif

// ---- Verification. shape: rows, cols. A copy is checked as a matrix of one row.

uint expected(ulong i, uint key, ulong4 shape) {
    if (i >> 32 == 0 && shape.s0 >> 32 == 0) {
        // A division in 32 bits is several times quicker.
        const uint col = (uint)i / (uint)shape.s0;
        return pattern((i - col * shape.s0) * shape.s1 + col, key);
    }
    return pattern(i % shape.s0 * shape.s1 + i / shape.s0, key);
}
