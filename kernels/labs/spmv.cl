// y = A x for a sparse matrix A. In the CSR format, the entries of row r are values[starts[r]] up
// to values[starts[r + 1] - 1], and `columns` says which column each of them is in.

//@ param rows = DEVICE_IS_CPU ? 1 << 18 : DEVICE_ARRAY_BYTES / 512 in 1..2^26
//@ param each as per-row = 32 in 1..4096 upto (1 << 30) / rows
//@ param pattern = banded in banded,scattered,skewed
//@ in starts: int[rows + 1] = start(i)
//@ in columns: int[entries] = column(rowOf(i), placeOf(i))
//@ in values: float[entries] = random(i) % 8
//@ in ellColumns: int[longest * rows] = isEntry(i) ? column(i % rows, i / rows) : 0
//@ in ellValues: float[longest * rows] = isEntry(i) ? random(start(i % rows) + i / rows) % 8 : 0
//@ in x: float[cols]
//@ out y: float[rows]
//@ let lanes = min((each + 15) / 16, 256)
//@ run csr-scalar: csrScalar<<<(rows + 255) / 256, 256>>>(starts, columns, values, x, y, rows)
//@ run csr-vector: csrVector<<<(rows + 7) / 8, (32, 8)>>>(starts, columns, values, x, y, rows)
//@ run ell: ell<<<(rows + 255) / 256, 256>>>(ellColumns, ellValues, x, y, rows, longest)
//@ run tuned if DEVICE_IS_CPU:
//@     tunedForCpu<<<(rows + 255) / 256, 1>>>(starts, columns, values, x, y, rows)
//@ run tuned:
//@     tuned<<<(rows - 1) / (256 / lanes) + 1, 256>>>(starts, columns, values, x, y, rows, lanes)

// One work-item walks along each row, so neighbouring work-items read entries a whole row apart.
kernel void csrScalar(global const int* starts, global const int* columns,
                      global const float* values, global const float* x, global float* y,
                      int rows) {
    const int row = get_global_id(0);
    if (row >= rows) return;
    float sum = 0;
    for (int i = starts[row]; i < starts[row + 1]; ++i) sum += values[i] * x[columns[i]];
    y[row] = sum;
}

// 32 work-items share each row, so they read consecutive entries. They must then add up their sums.
kernel void csrVector(global const int* starts, global const int* columns,
                      global const float* values, global const float* x, global float* y,
                      int rows) {
    local float sums[8][32];
    const int row = get_group_id(0) * 8 + get_local_id(1), lane = get_local_id(0);
    local float* ours = sums[get_local_id(1)];
    float sum = 0;
    if (row < rows) {
        const int end = starts[row + 1];
        for (int i = starts[row] + lane; i < end; i += 32) sum += values[i] * x[columns[i]];
    }
    ours[lane] = sum;
    for (int active = 16; active > 0; active /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < active) ours[lane] += ours[lane + active];
    }
    if (row < rows && lane == 0) y[row] = ours[0];
}

// The ELL format pads every row with zeros to the length of the longest, and stores the first entry
// of every row, then the second, and so on. One work-item per row then reads consecutive entries.
kernel void ell(global const int* columns, global const float* values, global const float* x,
                global float* y, int rows, int longest) {
    const size_t row = get_global_id(0);
    if (row >= rows) return;
    float sum = 0;
    for (size_t j = 0; j < longest; ++j) sum += values[j * rows + row] * x[columns[j * rows + row]];
    y[row] = sum;
}

#if !DEVICE_IS_CPU

//@ search PIECES = 16,8
#define BATCH (PIECES * 256)
#define EACH_PIECE _Pragma("unroll") for (int p = 0; p < PIECES; ++p)
#define PADDED(i) ((i) + (uint)(i) / 32)

// The matrix is read only once. On an NVIDIA GPU, saying so leaves more of the caches to x.
int loadOnce(global const int* at) {
#if DEVICE_IS_NVIDIA && defined(__NV_CL_C_VERSION)
    int word;
    __asm__("ld.global.cs.s32 %0, [%1];" : "=r"(word) : "l"(at));
    return word;
#else
    return *at;
#endif
}

// A work-group takes several rows, and reads their entries in order, wherever one row ends and the
// next begins. It keeps the products in local memory, where `lanes` work-items add up each row.
kernel void tuned(global const int* restrict starts, global const int* restrict columns,
                  global const float* restrict values, global const float* restrict x,
                  global float* restrict y, int rows, int lanes) {
    local float products[PADDED(BATCH)];
    const int item = get_local_id(0), lane = item % lanes;
    const int top = get_group_id(0) * (256 / lanes), bottom = min(top + 256 / lanes, rows);
    const int row = top + item / lanes;
    const int begin = starts[min(row, bottom)], length = starts[min(row + 1, bottom)] - begin;
    const int from = begin + length * lane / lanes, to = begin + length * (lane + 1) / lanes;
    float sum = 0;
    for (int first = starts[top], end = starts[bottom]; first < end; first += BATCH) {
        int column[PIECES];
        float value[PIECES];
        EACH_PIECE {
            const int i = min(first + p * 256 + item, end - 1);
            column[p] = loadOnce(columns + i);
            value[p] = as_float(loadOnce((global const int*)values + i));
        }
        EACH_PIECE products[PADDED(p * 256 + item)] = value[p] * x[column[p]];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = max(from - first, 0); i < min(to - first, BATCH); ++i) {
            sum += products[PADDED(i)];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    products[item] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (row < bottom && lane == 0) {
        for (int other = 1; other < lanes; ++other) sum += products[item + other];
        y[row] = sum;
    }
}

#else

// A core takes 256 rows. With four sums, an addition does not have to wait for the one before it.
kernel void tunedForCpu(global const int* starts, global const int* columns,
                        global const float* values, global const float* x, global float* y,
                        int rows) {
    const int top = get_global_id(0) * 256;
    for (int row = top; row < min(top + 256, rows); ++row) {
        float4 sum = 0;
        long i = starts[row];
        for (; i + 4 <= starts[row + 1]; i += 4) {
            // `volatile` rules out a gather instruction, which is very slow on some CPUs.
            volatile global const int* at = columns + i;
            sum += vload4(0, values + i) * (float4)(x[at[0]], x[at[1]], x[at[2]], x[at[3]]);
        }
        for (; i < starts[row + 1]; ++i) sum.x += values[i] * x[columns[i]];
        y[row] = sum.x + sum.y + sum.z + sum.w;
    }
}

#endif

// The matrix. A skewed one has one long row in every 16, and the others are half as long as usual.
//@ let usual = pattern == skewed ? each / 2 : each
//@ let longest = 16 * each - 15 * usual
//@ let size(r) = pattern != skewed ? each : r % 16 == 0 ? longest : usual
//@ let start(r) = pattern != skewed ? r * each : r * usual + (r + 15) / 16 * (longest - usual)
//@ let isEntry(e) = e / rows < size(e % rows)
//@ let entries = start(rows)
//@ let cols = max(rows, longest)
//@ let past(e) = e % (16 * each) - longest
//@ let rowOf(e) = pattern != skewed ? e / each
//@     : e / (16 * each) * 16 + (past(e) < 0 ? 0 : 1 + past(e) / (each / 2))
//@ let placeOf(e) = pattern != skewed ? e % each
//@     : past(e) < 0 ? e % (16 * each) : past(e) % (each / 2)
//@ let column(r, j) = pattern == scattered
//@     ? j * (cols / each) + random(~(r * each + j)) % (cols / each)
//@     : min(max(r - each / 2, 0), cols - longest) + j

//@ bytes 8 * entries + 8 * rows + 4 * cols
//@ flops 2 * entries
//@ steps 8 * (variant == ell ? longest * rows : entries + (variant == csr_vector ? 64 * rows : 0))
//@ title Sparse matrix product
//@ summary Multiplies a sparse matrix by a vector, to show how the format decides the accesses.
//@ counted 8 for each entry and 12 for each row, which is all that the CSR format, x and y need.
//@ about rows: Rows | rows | How many rows the matrix has. It has as many columns, unless a row
//@     needs more.
//@ about per-row: Entries per row | entries | How many entries an average row has.
//@ about pattern: Pattern | "banded" puts the entries next to the diagonal, and "scattered" in
//@     random columns. "skewed" is like "banded", but one row in 16 is 17 times as long as the
//@     others.
//@ about variant: Variant | "csr-scalar" gives each row to one work-item, and "csr-vector" to 32.
//@     "ell" pads the rows and stores them column by column. "tuned" reads the CSR arrays in order,
//@     whatever the lengths of the rows.
//@ guide Each entry of the matrix is used once, so the speed depends on how well it is read. The
//@     gains below are those of an H100 with the banded pattern.
//@ guide
//@ guide In "csr-scalar", neighbouring work-items read a whole row apart. "csr-vector" reads each
//@     row coalesced, but gains only about 1.25 times, because a work-item makes just one product
//@     and then waits at barriers. "ell" is coalesced with no such step, and gains about 2.3 times
//@     more. "tuned" is about as fast as "ell", without changing the format.
//@ guide
//@ guide Now choose the skewed pattern. "ell" has to read all its padding and becomes the slowest,
//@     while "tuned" loses little. With the scattered pattern, every element of x is in a sector of
//@     its own, and the L2 cache holds the last three variants to about a third of the peak.
//@ cpu A core reads a row in order, so "csr-scalar" suits a CPU, and the formats for GPUs are
//@     slower.

// ---- For the tests and the recordings.
//@ small rows = 67; per-row = 5
//@ record pattern = scattered,skewed
//@ record rows = 2^22; pattern = banded,scattered
//@ record rows = 2^14,2^18,2^19
//@ record rows = 2^19; per-row = 4,128
