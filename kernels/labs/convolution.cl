// Each pixel of `out` is the sum of the pixels of `in` around it, weighted by a square filter. A
// pixel outside the image has the value of the nearest one inside.

//@ param rows = DEVICE_IS_CPU ? 1024 : DEVICE_ARRAY_BYTES < 1 << 30 ? 4096 : 8192 in 1..32768
//@ param cols = DEVICE_IS_CPU ? 1024 : DEVICE_ARRAY_BYTES < 1 << 30 ? 4096 : 8192 in 1..32768
//@ param RADIUS as radius = 1 in 0..16
//@ let side = 2 * RADIUS + 1
//@ in in: float[rows * cols]
//@ in filter: float[side * side] = 3 + i % 37
//@ out out: float[rows * cols]
//@ let up(size, each) = (size + each - 1) / each
//@ let HEIGHT = RADIUS <= 4 ? 4 : 8
//@ run global: fromGlobal<<<(up(cols, 32), up(rows, 8)), (32, 8)>>>(in, filter, out, rows, cols)
//@ run constant: fromConstant<<<(up(cols, 32), up(rows, 8)), (32, 8)>>>(in, out, rows, cols)
//@ run tiled: tiled<<<(up(cols, 32), up(rows, 32)), (32, 8)>>>(in, out, rows, cols)
//@ run tuned if DEVICE_IS_CPU: tunedForCpu<<<rows, 1>>>(in, out, rows, cols)
//@ search tall = 4,2,8
//@ run tuned: tuned<<<(up(cols, 128), up(rows, tall * HEIGHT)), (32, tall)>>>(in, out, rows, cols)

#define SIDE (2 * RADIUS + 1)

float pixel(global const float* in, int row, int col, int rows, int cols) {
    return in[clamp(row, 0, rows - 1) * cols + clamp(col, 0, cols - 1)];
}

// Each work-item computes one pixel. It loads a pixel and a weight for every multiply-add.
kernel void fromGlobal(global const float* in, global const float* filter, global float* out,
                       int rows, int cols) {
    const int row = get_global_id(1), col = get_global_id(0);
    if (row >= rows || col >= cols) return;
    float sum = 0;
    for (int y = 0; y < SIDE; ++y) {
        for (int x = 0; x < SIDE; ++x) {
            const float value = pixel(in, row + y - RADIUS, col + x - RADIUS, rows, cols);
            sum += filter[y * SIDE + x] * value;
        }
    }
    out[row * cols + col] = sum;
}

// The same filter in constant memory, like a __constant__ array in CUDA. An instruction can use a
// weight from there without a load. (NVIDIA's driver would keep a `constant` argument no better
// than a `global` one.)
#define NINE(n) n, n + 1, n + 2, n + 3, n + 4, n + 5, n + 6, n + 7, n + 8
#define PERIOD NINE(3), NINE(12), NINE(21), NINE(30), 39
#define SIX PERIOD, PERIOD, PERIOD, PERIOD, PERIOD, PERIOD
constant float weights[] = {SIX, SIX, SIX, SIX, SIX};

kernel void fromConstant(global const float* in, global float* out, int rows, int cols) {
    const int row = get_global_id(1), col = get_global_id(0);
    if (row >= rows || col >= cols) return;
    float sum = 0;
    for (int y = 0; y < SIDE; ++y) {
        for (int x = 0; x < SIDE; ++x) {
            const float value = pixel(in, row + y - RADIUS, col + x - RADIUS, rows, cols);
            sum += weights[y * SIDE + x] * value;
        }
    }
    out[row * cols + col] = sum;
}

// The work-group copies 32 x 32 pixels and the halo around them to local memory. Only this copy has
// to think of the edges.
#define WIDE (32 + 2 * RADIUS)
kernel void tiled(global const float* in, global float* out, int rows, int cols) {
    local float tile[WIDE][WIDE];
    const int top = get_group_id(1) * 32, left = get_group_id(0) * 32, col = get_local_id(0);
#pragma unroll
    for (int first = 0; first < WIDE * WIDE; first += 256) {
        const int i = first + get_local_id(1) * 32 + col, y = i / WIDE, x = i % WIDE;
        if (y < WIDE) tile[y][x] = pixel(in, top + y - RADIUS, left + x - RADIUS, rows, cols);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int row = get_local_id(1); row < 32; row += 8) {
        float sum = 0;
        for (int y = 0; y < SIDE; ++y) {
            for (int x = 0; x < SIDE; ++x) sum += weights[y * SIDE + x] * tile[row + y][col + x];
        }
        if (top + row < rows && left + col < cols) out[(top + row) * cols + left + col] = sum;
    }
}

#if !DEVICE_IS_CPU

#define EACH(i, count) _Pragma("unroll") for (int i = 0; i < count; ++i)
#define HALO ((RADIUS + 3) / 4 * 4)

// Each work-item computes 4 x HEIGHT pixels in registers. It loads each row that they need once, as
// vectors, and adds it to every sum that it belongs to.
kernel void tuned(global const float* restrict in, global float* restrict out, int rows, int cols) {
    const int top = get_global_id(1) * HEIGHT, left = get_global_id(0) * 4;
    if (top >= rows || left >= cols) return;
    const bool isAligned = cols % 4 == 0;
    float4 sum[HEIGHT] = {0};
#if RADIUS <= 4
#pragma unroll
#endif
    for (int y = 0; y < HEIGHT + 2 * RADIUS; ++y) {
        global const float* line = in + clamp(top + y - RADIUS, 0, rows - 1) * cols;
        float near[4 + 2 * HALO];
        EACH(piece, 1 + HALO / 2) {
            const int col = left - HALO + 4 * piece;
            float4 four;
            if (isAligned) {
                four = *(global const float4*)(line + clamp(col, 0, cols - 4));
                four = col < 0 ? four.xxxx : col >= cols ? four.wwww : four;
            } else {
                const int4 at = clamp(col + (int4)(0, 1, 2, 3), (int4)0, (int4)(cols - 1));
                four = (float4)(line[at.x], line[at.y], line[at.z], line[at.w]);
            }
            near[4 * piece] = four.x;
            near[4 * piece + 1] = four.y;
            near[4 * piece + 2] = four.z;
            near[4 * piece + 3] = four.w;
        }
        EACH(row, HEIGHT) if (y - row >= 0 && y - row < SIDE) EACH(x, SIDE) {
            const int i = HALO - RADIUS + x;
            const float4 pixels = (float4)(near[i], near[i + 1], near[i + 2], near[i + 3]);
            sum[row] += weights[(y - row) * SIDE + x] * pixels;
        }
    }
    EACH(row, HEIGHT) if (top + row < rows) {
        global float* at = out + (top + row) * cols + left;
        if (isAligned) {
            *(global float4*)at = sum[row];
        } else {
            at[0] = sum[row].x;
            if (left + 1 < cols) at[1] = sum[row].y;
            if (left + 2 < cols) at[2] = sum[row].z;
            if (left + 3 < cols) at[3] = sum[row].w;
        }
    }
}

#else

// One core computes a row, 16 pixels at a time.
kernel void tunedForCpu(global const float* in, global float* out, int rows, int cols) {
    const int row = get_global_id(0);
    for (int col = 0; col < cols; col += 16) {
        const bool isInside = col >= RADIUS && col + 16 + RADIUS <= cols;
        float16 sum = 0;
        for (int y = 0; y < SIDE; ++y) {
            global const float* line = in + clamp(row + y - RADIUS, 0, rows - 1) * cols;
            if (isInside) {
                for (int x = 0; x < SIDE; ++x) {
                    sum += weights[y * SIDE + x] * vload16(0, line + col + x - RADIUS);
                }
            } else {
                float near[16 + 2 * RADIUS];
                for (int x = 0; x < 16 + 2 * RADIUS; ++x) {
                    near[x] = line[clamp(col + x - RADIUS, 0, cols - 1)];
                }
                for (int x = 0; x < SIDE; ++x) sum += weights[y * SIDE + x] * vload16(0, near + x);
            }
        }
        float lanes[16];
        vstore16(sum, 0, lanes);
        for (int x = 0; x < min(cols - col, 16); ++x) out[row * cols + col + x] = lanes[x];
    }
}

#endif

//@ bytes 8 * rows * cols
//@ flops 2 * rows * cols * side * side
//@ steps rows * cols * side * side * (variant != tuned ? 32 : DEVICE_IS_CPU ? 2 : 12) / 8
//@ sweep radius = 1,2,3,4,8 by variant
//@ title Convolution
//@ summary Applies a square filter to an image of floats, as a blur or a neural network does.
//@ counted each pixel is read once and written once (8 × rows × cols).
//@ about rows: Rows | rows | How many rows the image has.
//@ about cols: Columns | columns | How many pixels each row has.
//@ about radius: Radius | How far the filter reaches in each direction. A radius of 1 gives a
//@     filter of 3 × 3 weights.
//@ about variant: Variant | "global" loads every pixel and weight from global memory. "constant"
//@     keeps the weights in constant memory, "tiled" also keeps the pixels in local memory, and
//@     "tuned" keeps them in registers.
//@ guide The bytes stay the same as the radius grows, but the work grows with the square of it, so
//@     every curve falls. At radius 1, a good kernel is nearly as fast as a copy. The gains below
//@     are those of an H100 at radius 3.
//@ guide
//@ guide "constant" gains only about 1.1 times, because the loads of the pixels remain. "tiled"
//@     serves those from local memory, with no checks for the edges, and gains about 2 times. It
//@     still makes one load per multiply-add. "tuned" uses each pixel many times from a register,
//@     and gains about 2 times more.
//@ cpu A CPU has no constant or local memory, so the first three variants are about equally slow.
//@     "tuned" is another kernel here, which computes 16 pixels with each instruction.

// ---- For the tests and the recordings.
//@ small rows = 13; cols = 37; radius = 2
//@ record rows = 1024; cols = 1024; radius = 1,3
//@ record rows = 1024; radius = 1,3
//@ record cols = 1024; radius = 1,3
