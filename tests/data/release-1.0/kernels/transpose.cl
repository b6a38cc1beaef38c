// out[col][row] = in[row][col], as a ladder. GROUP is the work-group's size.

#define MATRICES global const uint *restrict in, global uint *restrict out, ulong rows, ulong cols
#define INLINE __attribute__((always_inline))

// The ceiling: the same bytes, with nothing to rearrange.
kernel void copy(MATRICES) {
    const ulong first = get_global_id(0) * WIDTH;
    if (first + WIDTH <= rows * cols) {
        streamOut(*(global const uintv*)(in + first), (global uintv*)(out + first));
    } else {
        for (ulong i = first; i < rows * cols; ++i) out[i] = in[i];
    }
}

// Neighbours read side by side, but write a whole row apart.
kernel void naive(MATRICES) {
    const uint groupsAcross = (cols + GROUP - 1) / GROUP;
    const ulong row = (uint)get_group_id(0) / groupsAcross;
    const ulong col = (ulong)((uint)get_group_id(0) % groupsAcross) * GROUP + get_local_id(0);
    if (col < cols) {
        out[col * rows + row] = in[row * cols + col];
    }
}

// A square goes into local memory row by row and comes out column by column, so that both the
// reads and the writes of global memory are side by side. `pitch` is the length of a tile's row.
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

// A column of this tile lies in one bank of local memory, so its reads queue up.
kernel void tiled(MATRICES) {
    local uint tile[32 * 32];
    const uint across = (cols + 31) / 32, id = get_group_id(0);
    throughTile(in, out, rows, cols, tile, 32, 32, id / across * 32UL, id % across * 32UL);
}

// One unused word a row spreads each column over all the banks.
kernel void padded(MATRICES) {
    local uint tile[32 * 33];
    const uint across = (cols + 31) / 32, id = get_group_id(0);
    throughTile(in, out, rows, cols, tile, 32, 33, id / across * 32UL, id % across * 32UL);
}

#if !ON_CPU
// Larger tiles, taken down the columns, so that the writes of successive groups join up.
kernel void tuned(MATRICES) {
    local uint tile[SIDE * (SIDE + 1)];
    const uint down = (rows + SIDE - 1) / SIDE, id = get_group_id(0);
    const ulong top = (ulong)(id % down) * SIDE, left = (ulong)(id / down) * SIDE;
    throughTile(in, out, rows, cols, tile, SIDE, SIDE + 1, top, left);
}
#else
// A CPU's tile is its registers. Four rounds of dealing even and odd lanes apart transpose 16 rows.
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
