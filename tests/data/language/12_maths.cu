//@ param n = 128 in 1..1024
//@ in a: float[n]
//@ out c: int[n]
//@ run maths: k<<<(n + 63) / 64, 64>>>(a, c, n)
//@ expect c = 0
// c holds one bit for each identity that fails.
#include <math.h>
#include <math_constants.h>
__device__ unsigned off(double got, double want) { return !(fabs(got - want) <= 1e-3 * (1 + fabs(want))); }
__global__ void k(const float* a, int* c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float x = a[i] + 1, s, co, whole; double d = x; int e;
    unsigned bad = 0;
    sincosf(x, &s, &co);
    bad |= off(s * s + co * co, 1) << 0;
    bad |= off(logf(expf(x)), x) << 1;
    bad |= off(__logf(__expf(x)), x) << 2;
    bad |= off(powf(x, 3), x * x * x) << 3;
    bad |= off(cbrtf(x * x * x), x) << 4;
    bad |= off(rsqrtf(x * x), __fdividef(1, x)) << 5;
    bad |= off(hypotf(3 * x, 4 * x), 5 * x) << 6;
    bad |= off(atan2f(x, x), CUDART_PI_F / 4) << 7;
    bad |= off(tanhf(x), sinhf(x) / coshf(x)) << 8;
    bad |= off(erff(x / 8) + erfcf(x / 8), 1) << 9;
    bad |= off(tgammaf(x + 1), x * expf(lgammaf(x))) << 10;
    bad |= off(fmodf(x, 3), (int)x % 3) << 11;
    float m = frexpf(x, &e);
    bad |= off(ldexpf(m, e), x) << 12;
    bad |= off(modff(x + 0.25f, &whole), 0.25) << 13;
    bad |= off(__sinf(x), sin(d)) << 14;
    bad |= off(cospif(x), ((int)x & 1) ? -1 : 1) << 15;
    bad |= off(log2(exp2(d)), log10(pow(10.0, d))) << 16;
    bad |= off(norm3df(x, 2 * x, 2 * x), 3 * x) << 17;
    bad |= off(normcdff(x - whole), 0.5) << 18;
    bad |= off(log1p(expm1(d)), d) << 19;
    bad |= off(asin(d / 9) + acos(d / 9), M_PI / 2) << 20;
    bad |= off(__saturatef(x) + copysignf(x, -1.0f), 1 - x) << 21;
    bad |= off(erfinvf(erff(x / 8)), x / 8) << 22;
    c[i] = bad;
}
