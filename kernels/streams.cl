// The kernels read READS arrays and write WRITES arrays, in blocks of floats. In a block, each
// work-item handles PIECES vectors of WIDTH floats, and loads all of them before it stores any.
// Neighbouring work-items access consecutive vectors.

#define ARRAYS(only)                                                                               \
    global const float *only a, global const float *only b, global float *only c,                  \
        global float *only d, global floatv *only ring, global uint *only sums, long pad, long n,  \
        int halo, int lanes, uint seed, uint mask, uint key
#define ARGUMENTS a, b, c, d, ring, sums, pad, n, halo, lanes, seed, mask, key
#define INLINE __attribute__((always_inline))

typedef union { floatv all; float lane[WIDTH]; } Piece;
enum Stage { DIRECT, FEED, DRAIN };

// Where a vector waits on its way from the kernel that reads to the kernel that writes.
#undef WAITING
#ifdef DEPTH
#define WAITING(array, p) held[array * PIECES + p]
#else
#define WAITING(array, p) ring[(array * PIECES + p) * lanes + lane]
#endif

INLINE floatv load(global const float* array, long i, long n, bool inside) {
    if (inside) {
        return ALIGNED ? *(global const floatv*)(array + i) : loadLanes(array + i);
    }
    Piece piece;
    for (int k = 0; k < WIDTH; ++k) {
        piece.lane[k] = i + k >= 0 && i + k < n ? array[i + k] : 0;
    }
    return piece.all;
}

INLINE void store(floatv v, global float* array, long i, long n, bool inside) {
    if (inside && ALIGNED) {
        streamOut(v, (global floatv*)(array + i));
    } else if (inside) {
        storeLanes(v, array + i);
    } else {
        const Piece piece = {v};
        for (int k = 0; k < WIDTH; ++k) {
            if (i + k >= 0 && i + k < n) {
                array[i + k] = piece.lane[k];
            }
        }
    }
}

INLINE void movePieces(ARRAYS(), long block, long start, int lane, int stage, floatv* held,
                       bool inside) {
    floatv toC[PIECES], toD[PIECES];
#pragma unroll
    for (int p = 0; p < PIECES; ++p) {
        const long i = start + (p * lanes + lane) * WIDTH;
        if (stage == DRAIN) {
            toD[p] = WAITING(0, p);
            if (WRITES == 2) toC[p] = WAITING(1, p);
        } else if (READS == 0) {
            toD[p] = VECTOR(as_float)(NOISE((uint)i + LANES + seed) >> 2);
        } else if (WRITES == 2) {
            toC[p] = load(a + pad, i, n, inside);
            toD[p] = load(b + pad, i, n, inside);
        } else {
            toD[p] = load(a + pad, i, n, inside);
            if (READS >= 2) toD[p] += load(b + pad, i, n, inside);
            if (READS == 3) toD[p] += load(c + pad, i, n, inside);
        }
    }
    uintv bits = 0;
#pragma unroll
    for (int p = 0; p < PIECES; ++p) {
        const long i = start + (p * lanes + lane) * WIDTH;
        if (stage == FEED) {
            WAITING(0, p) = toD[p];
            if (WRITES == 2) WAITING(1, p) = toC[p];
        } else if (WRITES == 0) {
            bits += VECTOR(as_uint)(toD[p]);
        } else {
            if (WRITES == 2) store(toC[p], c + pad, i, n, inside);
            store(toD[p], d + pad, i, n, inside);
        }
    }
    // This test is rarely true in a timed launch. It depends on the sum, so the compiler cannot
    // remove any of the loads.
    if (WRITES == 0 && stage != FEED && (laneSum(bits) & mask) == key) {
        sums[block * lanes + lane] = laneSum(bits);
    }
}

// The index of each float is checked only in a block that goes past an end of the array.
INLINE void move(ARRAYS(), long block, int lane, int stage, floatv* held) {
    const int floats = lanes * PIECES * WIDTH;
    const long start = block * (floats - 2 * halo) - halo;
    if (start >= 0 && start + floats <= n) {
        movePieces(ARGUMENTS, block, start, lane, stage, held, true);
    } else {
        movePieces(ARGUMENTS, block, start, lane, stage, held, false);
    }
}

#ifndef DEPTH

kernel void ndrange(ARRAYS(restrict), long first, long count) {
    move(ARGUMENTS, get_group_id(0), get_local_id(0), DIRECT, 0);
}

kernel void single(ARRAYS(restrict), long first, long count) {
    for (long block = first; block < first + count; ++block) {
        for (int lane = 0; lane < lanes; ++lane) {
            move(ARGUMENTS, block, lane, DIRECT, 0);
        }
    }
}

// The staged model uses two kernels. `feed` writes a chunk of the data to a ring buffer, and
// `drain` reads it from there.
kernel void feed(ARRAYS(restrict), long first, long count) {
    ring += get_group_id(0) * lanes * PIECES * max(WRITES, 1);
    move(ARGUMENTS, first + get_group_id(0), get_local_id(0), FEED, 0);
}

kernel void drain(ARRAYS(restrict), long first, long count) {
    ring += get_group_id(0) * lanes * PIECES * max(WRITES, 1);
    move(ARGUMENTS, first + get_group_id(0), get_local_id(0), DRAIN, 0);
}

#else

#pragma OPENCL EXTENSION cl_intel_channels : enable
channel floatv link[2] __attribute__((depth(DEPTH)));

// The channels model has one work-item in each kernel, so the vectors arrive in the order in which
// they were sent. Intel's compiler refuses a channel in a function that both kernels call.
kernel void send(ARRAYS(restrict), long first, long count) {
    for (long block = first; block < first + count; ++block) {
        for (int lane = 0; lane < lanes; ++lane) {
            floatv held[2 * PIECES];
            move(ARGUMENTS, block, lane, FEED, held);
            for (int p = 0; p < PIECES; ++p) {
                write_channel_intel(link[0], WAITING(0, p));
                if (WRITES == 2) write_channel_intel(link[1], WAITING(1, p));
            }
        }
    }
}

kernel void receive(ARRAYS(restrict), long first, long count) {
    for (long block = first; block < first + count; ++block) {
        for (int lane = 0; lane < lanes; ++lane) {
            floatv held[2 * PIECES];
            for (int p = 0; p < PIECES; ++p) {
                WAITING(0, p) = read_channel_intel(link[0]);
                if (WRITES == 2) WAITING(1, p) = read_channel_intel(link[1]);
            }
            move(ARGUMENTS, block, lane, DRAIN, held);
        }
    }
}

#endif

// ---- Verification. shape: n, halo, work-items a block, 1 for array C.

uint expected(ulong i, uint key, ulong4 shape) {
    if (WRITES == 0) {
        const long start = i / shape.s2 * (shape.s2 * PIECES * WIDTH - 2 * shape.s1) - shape.s1;
        const long mine = start + i % shape.s2 * WIDTH;
        uint sum = 0;
        for (int k = 0; k < PIECES * WIDTH; ++k) {
            const long at = mine + k / WIDTH * shape.s2 * WIDTH + k % WIDTH;
            sum += at >= 0 && at < (long)shape.s0 ? as_uint(patternScaled(at, key)) : 0;
        }
        return sum;
    }
    if (READS == 0) {
        return NOISE((uint)i + key) >> 2;
    }
    if (WRITES == 2) {
        return as_uint(patternScaled(i, arrayKey(key, shape.s3 ? 0 : 1)));
    }
    float sum = 0;
    for (int array = 0; array < READS; ++array) {
        sum += patternScaled(i, arrayKey(key, array));
    }
    return as_uint(sum);
}
