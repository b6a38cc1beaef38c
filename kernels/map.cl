// The kernel reads each element, applies `flops` operations to it, and writes the result. Each
// operation needs the result of the previous one. A work-item therefore works on PIECES * WIDTH
// independent elements together, to keep the multiply-add units busy.

// `up` is 2 and `down` is 0.5, so there is no rounding error, and each pair of steps adds 1 to x.
#define CHAIN(EACH, x)                                                                             \
    _Pragma("unroll 8") for (uint pair = 0; pair < flops / 4; ++pair) {                            \
        EACH x = x * up + one;                                                                     \
        EACH x = x * down + down;                                                                  \
    }                                                                                              \
    if (flops & 2) EACH x = x * up + one;                                                          \
    if (flops & 1) EACH x = x + one;

#define EACH_PIECE _Pragma("unroll") for (int p = 0; p < PIECES; ++p)

kernel void map(global const float* restrict in, global float* restrict out, ulong length,
                uint flops, float up, float down, float one) {
    const ulong first = get_global_id(0) * PIECES * WIDTH;
    if (first + PIECES * WIDTH <= length) {
        floatv x[PIECES];
        EACH_PIECE x[p] = ((global const floatv*)(in + first))[p];
        CHAIN(EACH_PIECE, x[p])
        EACH_PIECE streamOut(x[p], (global floatv*)(out + first) + p);
    } else {
        for (ulong i = first; i < length; ++i) {
            float x = in[i];
            CHAIN(, x)
            out[i] = x;
        }
    }
}

// ---- Verification. shape: flops.

uint expected(ulong i, uint key, ulong4 shape) {
    const float x = patternFloat(i, key) + (float)(uint)(shape.s0 / 4);
    return as_uint((shape.s0 & 2 ? 2 * x + 1 : x) + (float)(uint)(shape.s0 & 1));
}
