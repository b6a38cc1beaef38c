//@ param n = 640 in 1..20000
//@ in raw: int[n] = i * 37 % 641
//@ out whole: int[n * 10]
//@ out bits: uint[n * 10]
//@ out wide: long[n * 4]
//@ run rounding: rounding<<<(n + 127) / 128, 128>>>(raw, whole, bits, wide, n)
// Every result here is fixed by IEEE 754, so I store the bits.
__global__ void rounding(const int* raw, int* whole, unsigned* bits, long long* wide, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    const float q = (raw[i] - 320) * 0.25f;          // plenty of ties
    int* w = whole + 10 * i;
    w[0] = __float2int_rn(q);
    w[1] = __float2int_rz(q);
    w[2] = __float2int_ru(q);
    w[3] = __float2int_rd(q);
    w[4] = (int)roundf(q);
    w[5] = (int)rintf(q) + 1000 * (int)truncf(q);
    w[6] = (int)lroundf(q) - 1000 * (int)nearbyintf(q);
    w[7] = __float2uint_ru(fabsf(q));
    w[8] = __double2int_rd(q * 0.5) + (int)ceilf(q);
    w[9] = __sad(raw[i], 300, 1) + __hadd(raw[i], -777) + __rhadd(raw[i], 2) + __mulhi(raw[i] << 20, -123456789);

    const float third = __fdiv_rn(q + 0.125f, 3.0f);
    const int big = 16777217 + 3 * raw[i];
    const float f[10] = {
        third, __fadd_rd(third, 1000.1f), __fadd_ru(third, 1000.1f), __fmul_rz(third, 0.7f),
        __fadd_rn(__fmul_rn(third, third), -1.0f), __fsqrt_rn(fabsf(third)),
        __int2float_rz(big), __int2float_ru(-big), __double2float_rd(__ddiv_rn(q, 7.0)), __fmaf_rz(third, 3.0f, 0.1f)};
    for (int k = 0; k < 10; k++) bits[10 * i + k] = __float_as_uint(f[k]);

    const double d = __dadd_rn(__dmul_rn(q, 1e9), 0.5);
    wide[4 * i] = __double2ll_rn(d);
    wide[4 * i + 1] = llround(d);
    wide[4 * i + 2] = __double_as_longlong(__dsqrt_rn(fabs(d)));
    wide[4 * i + 3] = __float2ll_rd(third * 1048576.f) + __double2hiint(d) + __byte_perm(big, raw[i], 0x4501);
}
