// C = A x B. A has m rows and k columns, B has k rows and n columns, and all are stored row by row.

//@ param m = DEVICE_IS_CPU ? 512 : DEVICE_ARRAY_BYTES < 1 << 30 ? 1024 : 2048 in 1..32768
//@ param n = DEVICE_IS_CPU ? 512 : DEVICE_ARRAY_BYTES < 1 << 30 ? 1024 : 2048 in 1..32768
//@ param k = DEVICE_IS_CPU ? 512 : DEVICE_ARRAY_BYTES < 1 << 30 ? 1024 : 2048 in 1..32768
//@ param TILE as tile = 16 in 4,8,16,32
//@ in a: float[m * k]
//@ in b: float[k * n]
//@ out c: float[m * n]
//@ let up(size, each) = (size + each - 1) / each
//@ run uncoalesced: uncoalesced<<<(up(m, TILE), up(n, TILE)), (TILE, TILE)>>>(a, b, c, m, n, k)
//@ run naive: naive<<<(up(n, TILE), up(m, TILE)), (TILE, TILE)>>>(a, b, c, m, n, k)
//@ run tiled: tiled<<<(up(n, TILE), up(m, TILE)), (TILE, TILE)>>>(a, b, c, m, n, k)
//@ run registers: registers<<<(up(n, 64), up(m, 64)), (16, 16)>>>(a, b, c, m, n, k)
//@ run tuned if DEVICE_IS_CPU: tunedForCpu<<<(up(n, 32), up(m, 192)), 1>>>(a, b, c, m, n, k)
//@ search ROWS = 16,8
//@ run tuned: tuned<<<(up(n, 128), up(m, 128)), 2048 / ROWS>>>(a, b, c, m, n, k)

// Each work-item computes one element. Neighbouring work-items have neighbouring rows, so their
// elements of A and C lie far apart.
kernel void uncoalesced(global const float* a, global const float* b, global float* c, int m, int n,
                        int k) {
    const int row = get_global_id(0), col = get_global_id(1);
    if (row >= m || col >= n) return;
    float sum = 0;
    for (int i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + col];
    c[row * n + col] = sum;
}

// Neighbouring work-items have neighbouring columns. They share an element of A, and read
// consecutive elements of B.
kernel void naive(global const float* a, global const float* b, global float* c, int m, int n,
                  int k) {
    const int row = get_global_id(1), col = get_global_id(0);
    if (row >= m || col >= n) return;
    float sum = 0;
    for (int i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + col];
    c[row * n + col] = sum;
}

// This lets the compiler read four neighbouring floats of a tile with one instruction.
#define ALIGNED __attribute__((aligned(16)))

// The work-group copies a tile of A and a tile of B to local memory, and uses each value TILE
// times.
kernel void tiled(global const float* a, global const float* b, global float* c, int m, int n,
                  int k) {
    ALIGNED local float tileA[TILE][TILE], tileB[TILE][TILE];
    const int y = get_local_id(1), x = get_local_id(0);
    const int row = get_global_id(1), col = get_global_id(0);
    float sum = 0;
    for (int first = 0; first < k; first += TILE) {
        tileA[y][x] = row < m && first + x < k ? a[row * k + first + x] : 0;
        tileB[y][x] = first + y < k && col < n ? b[(first + y) * n + col] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < TILE; ++i) sum += tileA[y][i] * tileB[i][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < m && col < n) c[row * n + col] = sum;
}

#define EACH(i, count) _Pragma("unroll") for (int i = 0; i < count; ++i)

// Each work-item computes 4 x 4 elements in registers, so 8 values from local memory feed 16
// multiply-adds.
kernel void registers(global const float* a, global const float* b, global float* c, int m, int n,
                      int k) {
    ALIGNED local float tileA[64][16], tileB[16][64];
    const int y = get_local_id(1), x = get_local_id(0);
    const int row = get_group_id(1) * 64 + y, col = get_group_id(0) * 64 + x;
    float sum[4][4] = {{0}};
    for (int first = 0; first < k; first += 16) {
        EACH(p, 4) {
            const int r = row + 16 * p, s = col + 16 * p;
            tileA[y + 16 * p][x] = r < m && first + x < k ? a[r * k + first + x] : 0;
            tileB[y][x + 16 * p] = first + y < k && s < n ? b[(first + y) * n + s] : 0;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        EACH(i, 16) EACH(p, 4) EACH(q, 4) sum[p][q] += tileA[y + 16 * p][i] * tileB[i][x + 16 * q];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    EACH(p, 4) EACH(q, 4) {
        if (row + 16 * p < m && col + 16 * q < n) c[(row + 16 * p) * n + col + 16 * q] = sum[p][q];
    }
}

#if !DEVICE_IS_CPU

// Where the matrices divide into whole tiles, no access needs a check of its bounds.
//@ let WHOLE = m % 128 == 0 && n % 128 == 0 && k % 8 == 0

// `rows` and `cols` count what is left of the matrix, from this place on.
float4 load4(global const float* at, int rows, int cols) {
    if (WHOLE) return *(global const float4*)at;
    if (rows <= 0) return 0;
    return (float4)(cols > 0 ? at[0] : 0, cols > 1 ? at[1] : 0, cols > 2 ? at[2] : 0,
                    cols > 3 ? at[3] : 0);
}

void store4(float4 four, global float* matrix, int row, int col, int rows, int cols) {
    global float* at = matrix + row * cols + col;
    if (WHOLE) {
        *(global float4*)at = four;
    } else if (row < rows) {
        if (col < cols) at[0] = four.x;
        if (col + 1 < cols) at[1] = four.y;
        if (col + 2 < cols) at[2] = four.z;
        if (col + 3 < cols) at[3] = four.w;
    }
}

#define ITEMS (2048 / ROWS)

// Each work-item computes ROWS x 8 elements, and every access moves four floats. Nothing waits for
// a load: the next tile is fetched from global memory, and the next step from local memory, while
// the present one is multiplied. That needs two of each buffer.
kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1)))
void tuned(global const float* restrict a, global const float* restrict b, global float* restrict c,
           int m, int n, int k) {
    // A's tile is transposed, so that one vector holds four rows. It is padded against conflicts.
    local float4 tileA[2][8][33], tileB[2][8][32];
    const int item = get_local_id(0), top = get_group_id(1) * 128, left = get_group_id(0) * 128;
    // The first vector of each tile that this work-item copies.
    const int rowA = item / 2, colA = item % 2 * 4, rowB = item / 32, colB = item % 32;
    // The first vectors that it multiplies. A SIMD group covers 4 x ROWS rows and 64 columns.
    const int lane = item % 32;
    const int y = item / 64 * ROWS + lane / 16 * 2 + lane % 2, x = item / 32 % 2 * 16 + lane / 2 % 8;
    float sum[ROWS][8] = {{0}}, fromA[2][ROWS], fromB[2][8];
    float4 nextA[ROWS / 8], nextB[ROWS / 8];
    a += (top + rowA) * k + colA;
    b += rowB * n + left + 4 * colB;

#define FETCH(first)                                                                               \
    EACH(p, ROWS / 8) {                                                                            \
        nextA[p] = load4(a + p * 64 * k, m - top - rowA - p * 64, k - first - colA);               \
        nextB[p] = load4(b + p * 4 * n, k - first - rowB - p * 4, n - left - 4 * colB);            \
    }                                                                                              \
    a += 8;                                                                                        \
    b += 8 * n
#define SHARE(side)                                                                                \
    EACH(p, ROWS / 8) {                                                                            \
        ((local float*)tileA[side][colA])[rowA + p * 64] = nextA[p].x;                             \
        ((local float*)tileA[side][colA + 1])[rowA + p * 64] = nextA[p].y;                         \
        ((local float*)tileA[side][colA + 2])[rowA + p * 64] = nextA[p].z;                         \
        ((local float*)tileA[side][colA + 3])[rowA + p * 64] = nextA[p].w;                         \
        tileB[side][rowB + p * 4][colB] = nextB[p];                                                \
    }                                                                                              \
    barrier(CLK_LOCAL_MEM_FENCE)
#define READ(side, i)                                                                              \
    EACH(p, ROWS / 4) vstore4(tileA[side][i][y + 4 * p], p, fromA[(i) % 2]);                       \
    EACH(q, 2) vstore4(tileB[side][i][x + 8 * q], q, fromB[(i) % 2])

    FETCH(0);
    SHARE(0);
    READ(0, 0);
    for (int next = 8, side = 0; next < k + 8; next += 8) {
        if (next < k) {
            FETCH(next);
        }
        EACH(i, 8) {
            if (i == 7) {
                side ^= 1;
                SHARE(side);
            }
            READ(side, (i + 1) % 8);
            EACH(q, 8) EACH(p, ROWS) sum[p][q] += fromA[i % 2][p] * fromB[i % 2][q];
        }
    }
    EACH(p, ROWS) EACH(q, 2) {
        store4(vload4(q, sum[p]), c, top + 4 * y + p / 4 * 16 + p % 4, left + 4 * x + 32 * q, m, n);
    }
}

#else

// One core computes 192 rows and 32 columns. It copies a strip of B into a block that fits its
// first cache, and then keeps 6 x 32 sums in vector registers.
kernel void tunedForCpu(global const float* a, global const float* b, global float* c, int m, int n,
                        int k) {
    local float strip[192][32];
    const int left = get_global_id(0) * 32, width = min(n - left, 32);
    const int top = get_global_id(1) * 192, bottom = min(top + 192, m);
    for (int first = 0; first < k; first += 192) {
        const int depth = min(k - first, 192);
        for (int i = 0; i < depth; ++i) {
            global const float* from = b + (first + i) * n + left;
            for (int x = 0; x < 32; ++x) strip[i][x] = x < width ? from[x] : 0;
        }
        for (int row = top; row < bottom; row += 6) {
            float16 sum[6][2] = {{0}};
            for (int i = 0; i < depth; ++i) {
                EACH(p, 6) EACH(q, 2) {
                    sum[p][q] += a[min(row + p, m - 1) * k + first + i] * vload16(q, strip[i]);
                }
            }
            EACH(p, 6) if (row + p < m) {
                global float* out = c + (row + p) * n + left;
                float lanes[32];
                EACH(q, 2) vstore16(sum[p][q], q, lanes);
                for (int x = 0; x < width; ++x) out[x] = first > 0 ? out[x] + lanes[x] : lanes[x];
            }
        }
    }
}

#endif

//@ flops 2 * m * n * k
//@ bytes 4 * (m * k + k * n + m * n)
//@ steps m * n * k * (variant == uncoalesced ? 128 : variant <= tiled ? 24 : variant < tuned ? 8
//@     : 6) / (!DEVICE_IS_CPU ? 4 : variant == tuned ? 64 : variant == uncoalesced ? 12 : 2)
//@ title Matrix product
//@ summary Multiplies two matrices of floats, from the textbook's kernel to a tuned one.
//@ counted each of the three matrices once.
//@ about m: Rows (m) | rows | How many rows A and C have.
//@ about n: Columns (n) | columns | How many columns B and C have.
//@ about k: Inner size (k) | products per element | How many columns A has, and how many rows B
//@     has.
//@ about tile: Tile size | The width and height of a work-group in the first three variants, and of
//@     the tiles of "tiled". The last two variants have fixed tiles.
//@ about variant: Variant | "uncoalesced" and "naive" read global memory for every product. "tiled"
//@     shares tiles in local memory, "registers" computes 16 elements in each work-item, and
//@     "tuned" adds wide loads and fetches data ahead.
//@ guide Every variant does the same arithmetic. They differ in how often they load each value, and
//@     from where. The gains below are those of an H100 at the default size.
//@ guide
//@ guide "naive" only swaps the row and the column of "uncoalesced", and is about 5.5 times as
//@     fast, because its loads are coalesced. "tiled" gains only about 1.5 times: the L1 cache
//@     already served most loads, and there are still two for every multiply-add. "registers" uses
//@     each value that it loads four times, and gains about 3.2 times. "tuned" uses it 8 or 16 times
//@     and never waits for a load, and gains about 1.9 times more.
//@ guide
//@ guide Put k on the x axis and choose the roofline view. With a small k there is little
//@     arithmetic for each byte, so memory is the limit. With a large k, the limit of "tuned"
//@     is arithmetic, and that of "naive" is the L1 cache, which must serve its many loads.
//@ cpu A CPU's driver may not turn the first four variants into vector instructions, and they are
//@     then all slow. The barriers can even make "tiled" the slowest. "tuned" is another kernel
//@     here, which is written with vectors.

// ---- For the tests and the recordings.
//@ small m = 19; n = 37; k = 23; tile = 8
//@ record m = 4096; n = 4096; k = 4096
//@ record m = 512; n = 512; k = 512
//@ record m = 1024; n = 1024; k = 1024
//@ record m = 128,512
//@ record n = 128,512
//@ record k = 8,32,128,512
//@ record tile = 4,8,32
