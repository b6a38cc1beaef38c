// The driver does the copying, so there is no kernel to time.

// ---- Verification. shape: the bytes copied. Past them, the last word keeps its poison.

uint expected(ulong i, uint key, ulong4 shape) {
    const uint copied = i < shape.s0 / 4 ? ~0u : (1u << shape.s0 % 4 * 8) - 1;
    return (pattern(i, key) & copied) | (0xDEADBEEFu & ~copied);
}
