//@ param n = 200 in 1..1024
//@ in a: int[n]
//@ out c: int[n]
//@ run control: k<<<(n + 63) / 64, 64>>>(a, c, n)
//@ expect c = (a[i] == 0 ? 11 : (a[i] == 1 ? 1 : (a[i] < 4 ? i : (a[i] == 4 ? 30 : (a[i] == 5 ? 127 : 0 - 3))))) + 1000 * a[i]
enum class Op : unsigned char { Ten, One, IndexA, IndexB, Loop, Exponent, Bits };
union FloatBits { float f; unsigned u; };
struct Packed { int small : 4; unsigned rest : 12; };
__global__ void k(const int* a, int* c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, r = 0, count = 0;
    if (i >= n) return;
    switch (static_cast<Op>(a[i])) {
    case Op::Ten: r = 10; [[fallthrough]];
    case Op::One: r += 1; break;
    case Op::IndexA:
    case Op::IndexB: r = i; break;
    case Op::Loop: { int j = 0; do { if (j & 1) continue; r += 10; } while (++j < 6); break; }
    case Op::Exponent: { FloatBits b; b.f = a[i] / 4.0f; r = b.u >> 23; break; }
    default: { Packed p{-3, (unsigned)i}; r = p.small; }
    }
    for (int y = 0; y < 3; y++)
        for (int x = 0; x < 3; x++) { if (count == a[i]) goto done; count++; }
done:
    c[i] = r + 1000 * count;
}
