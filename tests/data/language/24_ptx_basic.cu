//@ param n = 200 in 1..1024
//@ in a: int[n]
//@ in b: int[n]
//@ out c: int[n]
//@ run ptx: k<<<(n + 63) / 64, 64>>>(a, b, c, n)
//@ expect c = a[i] * b[i] + i % 32 + max(a[i], b[i]) + ((i >> 2) & 7) + (a[i] ^ b[i] ^ i) + a[i] * a[i] + 1 + (a[i] > 0 ? 1 : 0)
__global__ void k(const int* a, const int* b, int* c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    int x, y = b[i], lane, r, hi, field, mix; unsigned lo, carry; float f;
    asm volatile("ld.global.nc.s32 %0, [%1];" : "=r"(x) : "l"(a + i));
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    asm("mad.lo.s32 %0, %1, %2, %3;" : "=r"(r) : "r"(x), "r"(y), "r"(lane));
    asm("{\n\t.reg .pred p;\n\tsetp.gt.s32 p, %1, %2;\n\tselp.s32 %0, %1, %2, p;\n\t}" : "=r"(hi) : "r"(x), "r"(y));
    asm("bfe.u32 %0, %1, %2, 3;" : "=r"(field) : "r"(i), "n"(2));
    asm("lop3.b32 %0, %1, %2, %3, 0x96;" : "=r"(mix) : "r"(x), "r"(y), "r"(i));
    asm("fma.rn.f32 %0, %1, %1, 0f3F800000;" : "=f"(f) : "f"((float)x));
    asm("add.cc.u32 %0, %2, 0xffffffff; addc.u32 %1, 0, 0;" : "=r"(lo), "=r"(carry) : "r"(x));
    asm("add.s32 %0, %0, %1;" : "+r"(r) : "r"(hi + field + mix + (int)f + (int)carry));
    asm volatile("st.global.s32 [%0], %1;" :: "l"(c + i), "r"(r) : "memory");
}
