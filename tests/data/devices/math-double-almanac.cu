// A table of special functions, sixteen columns for each argument.
//@ param n = 300 in 1..5000
//@ in tick: int[n] = i * 17 % 300
//@ out tab: double[n * 16]
//@ out parts: int[n * 3]
//@ run almanac: almanac<<<(n + 63) / 64, 64>>>(tick, tab, parts, n)
#include <math.h>
#include <float.h>
__global__ void almanac(const int *tick, double *tab, int *parts, int n)
{
  int i = blockIdx.x*blockDim.x + threadIdx.x;
  if (i >= n) return;
  double x = (tick[i] + 0.5) / 64, u = x / 5, *o = &tab[16*i];
  double s, c, whole;
  int e, quo;

  double mean = x, ecc = 0.3, E = mean;          /* Kepler's equation by Newton */
  for (int it = 0; it < 8; it++) { sincos(E, &s, &c); E -= (E - ecc*s - mean) / (1 - ecc*c); }
  o[0] = E;
  o[1] = atan2(sqrt(1 - ecc*ecc) * s, c - ecc);
  sincospi(u, &s, &c);
  o[2] = s + 2*c + cospi(x) + 5;
  o[3] = tgamma(x + 1) + lgamma(x + 3);
  o[4] = erf(x) + erfinv(u) + erfcx(x);
  o[5] = expm1(u) + log1p(x) + exp2(x) + exp10(u);
  o[6] = cbrt(-x) * rcbrt(x + 1) * rsqrt(x);
  o[7] = hypot(x, 3.0) + norm3d(x, u, 1) + rhypot(x, 1.0);
  o[8] = asinh(x) + acosh(x + 1) + atanh(u) + tanh(x);
  o[9] = pow(x, 3) + pow(2.5, u) + log10(x + 1) + log2(x + 1);
  o[10] = frexp(x, &e) + modf(x, &whole);
  o[11] = remquo(x * 8, 0.75, &quo) + fmod(-x, 0.375) + 2;
  o[12] = ldexp(x, i % 7 - 3) + scalbn(u, 2) + fdim(x, 2.0);
  o[13] = (nextafter(x, DBL_MAX) - x) / DBL_EPSILON;
  o[14] = asin(u) * acos(u) + tan(u) + sinh(u) * cosh(u);
  o[15] = normcdfinv(0.5 + u / 2) + copysign(fmin(x, (double)NAN), -0.0) + 10;
  parts[3*i] = e * 100 + ilogb(x * 1000);
  parts[3*i + 1] = (int)whole * 8 + (quo & 7);
  parts[3*i + 2] = !!isnan(sqrt(2 - x)) + 2 * !!isinf(1 / floor(x)) + 4 * !!isfinite(log(floor(x / 2)));
}
