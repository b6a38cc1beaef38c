//@ param n = 128 in 1..512
//@ in a: int[n] = i * 5 % 8
//@ out c: uint[n * 16]
//@ run plain: plain<<<(n + 63) / 64, 64>>>(a, c, n)
//@ run intrinsics: fast<<<(n + 63) / 64, 64>>>(a, c, n)
__global__ void plain(const int* a, unsigned* c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    unsigned x = (i + 1) * 2654435761u + a[i], y = x * 40503u + 7, *o = c + 16 * i;
    unsigned pop = 0, clz = 32, ffs = 0, rev = 0, swap = 0, dot = 0, sat = 0, sad = 0;
    for (int j = 0; j < 32; j++) if (x >> j & 1) { pop++; clz = 31 - j; if (!ffs) ffs = j + 1; rev |= 1u << (31 - j); }
    for (int j = 0; j < 32; j += 8) {
        unsigned p = x >> j & 255, q = y >> j & 255;
        swap |= p << (24 - j); dot += p * q; sat |= (p + q > 255 ? 255 : p + q) << j; sad += p > q ? p - q : q - p;
    }
    o[0] = pop; o[1] = clz; o[2] = ffs; o[3] = rev; o[4] = swap; o[5] = dot; o[6] = sat; o[7] = sad;
    o[8] = (unsigned long long)x * y >> 32; o[9] = x << 5 | x >> 27; o[10] = i * a[i];
    o[11] = a[i] + (a[i] & 1); o[12] = a[i] + 1; o[13] = (127 + a[i]) << 23; o[14] = 2 * pop; o[15] = a[i] * a[i] + 1;
}
__global__ void fast(const int* a, unsigned* c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    int v = __ldg(a + i);
    unsigned x = (i + 1) * 2654435761u + v, y = x * 40503u + 7, *o = c + 16 * i;
    o[0] = __popc(x); o[1] = __clz(x); o[2] = __ffs(x); o[3] = __brev(x); o[4] = __byte_perm(x, 0, 0x0123);
    o[5] = __dp4a(x, y, 0u); o[6] = __vaddus4(x, y); o[7] = __vsadu4(x, y); o[8] = __umulhi(x, y);
    o[9] = __funnelshift_l(x, x, 5); o[10] = __mul24(i, v); o[11] = __float2int_rn(v + 0.5f);
    o[12] = __float2int_ru(__fadd_rz(v, 0.25f)); o[13] = __float_as_uint(__int2float_rn(1 << v));
    o[14] = __popcll((unsigned long long)x << 32 | x); o[15] = __float2uint_rd(__fmaf_rn(v, v, 1.5f));
}
