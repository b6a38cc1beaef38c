// The OpenCL driver copies the data, so this experiment has no kernel to time.

// ---- Verification. shape: the bytes copied. Past them, the last word keeps its poison.

#define KEPT(i, shape) (i < shape.s0 / 4 ? 0u : ~0u << shape.s0 % 4 * 8)

uint expected(ulong i, uint key, ulong4 shape) { return pattern(i, key) & ~KEPT(i, shape); }
