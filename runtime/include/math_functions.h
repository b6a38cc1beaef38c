// This is the maths library. What PTX has no instruction for becomes the pseudo-instruction
// math.NAME, which the simulator computes directly.
#pragma once

#include "host_defines.h"

// Without the standard headers these functions also serve the initializers of host globals.
#ifdef STRIDESCOPE_STANDARD_HEADERS
#define __SS_MATH static __SS_DEVICE
#else
#define __SS_MATH static __SS_ANYWHERE
#endif

namespace __stridescope {
// As in C++, a call with an integer argument, or with mixed arguments, is computed in double.
template <class _Result, class... _Types> using IfNumbers = If<(isNumber<_Types> && ...), _Result>;
} // namespace __stridescope

// This gives a function its two C names and its overload for float. The body may use Real.
#define __SS_REAL(name, Result, parameters, arguments, ...) \
    __SS_MATH Result(float) name##f parameters(float) { \
        typedef float Real; \
        __VA_ARGS__; \
    } \
    __SS_MATH Result(double) name parameters(double) { \
        typedef double Real; \
        __VA_ARGS__; \
    } \
    __SS_MATH Result(float) name parameters(float) { return name##f arguments; }
#define __SS_SAME(Real) Real
#define __SS_VOID(Real) void
#define __SS_INT(Real) int
#define __SS_LONG(Real) long
#define __SS_LONG_LONG(Real) long long
#define __SS_X(Real) (Real x)
#define __SS_XY(Real) (Real x, Real y)
#define __SS_XYZ(Real) (Real x, Real y, Real z)
#define __SS_XYZW(Real) (Real x, Real y, Real z, Real w)
#define __SS_X_INT(Real) (Real x, int n)
#define __SS_X_LONG(Real) (Real x, long n)
#define __SS_X_INT_OUT(Real) (Real x, int* n)
#define __SS_XY_INT_OUT(Real) (Real x, Real y, int* n)
#define __SS_X_OUT(Real) (Real x, Real* y)
#define __SS_X_OUTS(Real) (Real x, Real* y, Real* z)

#define __SS_MIXED1(name, Result) \
    template <class _X> __SS_MATH __stridescope::IfNumbers<Result, _X> name(_X x) { \
        return name((double)x); \
    }
#define __SS_MIXED2(name) \
    template <class _X, class _Y> \
    __SS_MATH __stridescope::IfNumbers<double, _X, _Y> name(_X x, _Y y) { \
        return name((double)x, (double)y); \
    }
#define __SS_UNARY(name, ...) \
    __SS_REAL(name, __SS_SAME, __SS_X, (x), return __VA_ARGS__) __SS_MIXED1(name, double)
#define __SS_BINARY(name, ...) \
    __SS_REAL(name, __SS_SAME, __SS_XY, (x, y), return __VA_ARGS__) __SS_MIXED2(name)

#define __SS_INSTRUCTION1(name, opcode) \
    __SS_MATH float name##f(float x) { \
        asm(opcode ".f32 %0, %1;" : "=f"(x) : "f"(x)); \
        return x; \
    } \
    __SS_MATH double name(double x) { \
        asm(opcode ".f64 %0, %1;" : "=d"(x) : "d"(x)); \
        return x; \
    } \
    __SS_MATH float name(float x) { return name##f(x); } \
    __SS_MIXED1(name, double)
#define __SS_PSEUDO1(name) __SS_INSTRUCTION1(name, "math." #name)
#define __SS_INSTRUCTION2(name, opcode) \
    __SS_MATH float name##f(float x, float y) { \
        asm(opcode ".f32 %0, %1, %2;" : "=f"(x) : "f"(x), "f"(y)); \
        return x; \
    } \
    __SS_MATH double name(double x, double y) { \
        asm(opcode ".f64 %0, %1, %2;" : "=d"(x) : "d"(x), "d"(y)); \
        return x; \
    } \
    __SS_MATH float name(float x, float y) { return name##f(x, y); }
#define __SS_PSEUDO2(name) __SS_INSTRUCTION2(name, "math." #name) __SS_MIXED2(name)

__SS_PSEUDO1(acos) __SS_PSEUDO1(acosh) __SS_PSEUDO1(asin) __SS_PSEUDO1(asinh) __SS_PSEUDO1(atan)
__SS_PSEUDO1(atanh) __SS_PSEUDO1(cbrt) __SS_PSEUDO1(cos) __SS_PSEUDO1(cosh) __SS_PSEUDO1(cospi)
__SS_PSEUDO1(erf) __SS_PSEUDO1(erfc) __SS_PSEUDO1(erfcinv) __SS_PSEUDO1(erfinv) __SS_PSEUDO1(exp)
__SS_PSEUDO1(exp10) __SS_PSEUDO1(exp2) __SS_PSEUDO1(expm1) __SS_PSEUDO1(lgamma) __SS_PSEUDO1(log)
__SS_PSEUDO1(log10) __SS_PSEUDO1(log1p) __SS_PSEUDO1(log2) __SS_PSEUDO1(logb) __SS_PSEUDO1(round)
__SS_PSEUDO1(sin) __SS_PSEUDO1(sinh) __SS_PSEUDO1(sinpi) __SS_PSEUDO1(tan) __SS_PSEUDO1(tanh)
__SS_PSEUDO1(tgamma)
__SS_PSEUDO2(atan2) __SS_PSEUDO2(fmod) __SS_PSEUDO2(hypot) __SS_PSEUDO2(pow) __SS_PSEUDO2(remainder)
__SS_INSTRUCTION1(rsqrt, "rsqrt.approx")
__SS_INSTRUCTION2(__scale, "math.ldexp")

__SS_UNARY(sqrt, __builtin_elementwise_sqrt(x))
__SS_UNARY(fabs, __builtin_elementwise_abs(x))
__SS_UNARY(floor, __builtin_elementwise_floor(x))
__SS_UNARY(ceil, __builtin_elementwise_ceil(x))
__SS_UNARY(trunc, __builtin_elementwise_trunc(x))
__SS_UNARY(rint, __builtin_elementwise_rint(x))
__SS_UNARY(nearbyint, rint(x))
__SS_UNARY(rcbrt, 1 / cbrt(x))
__SS_UNARY(normcdf, erfc(x * Real(-0.70710678118654752440)) / 2)
__SS_UNARY(normcdfinv, erfcinv(2 * x) * Real(-1.41421356237309504880))
// Where erfc would underflow, the first terms of the asymptotic series are enough.
__SS_REAL(erfcx, __SS_SAME, __SS_X, (x),
    Real t = 1 / (2 * x * x);
    return x < (sizeof x == 4 ? 8 : 26) ? exp(x * x) * erfc(x)
        : (1 - t * (1 - 3 * t * (1 - 5 * t * (1 - 7 * t)))) * Real(0.56418958354775628695) / x)
__SS_BINARY(fmin, __builtin_elementwise_min(x, y))
__SS_BINARY(fmax, __builtin_elementwise_max(x, y))
__SS_BINARY(copysign, __builtin_elementwise_copysign(x, y))
__SS_BINARY(fdim, x <= y ? 0 : x - y)
__SS_BINARY(rhypot, 1 / hypot(x, y))

// CUDA keeps this call in single precision, although standard C++ would widen it.
__SS_MATH float pow(float x, int n) { return powf(x, n); }
__SS_MATH float fdividef(float x, float y) { return x / y; }
__SS_MATH float nanf(const char*) { return __builtin_nanf(""); }
__SS_MATH double nan(const char*) { return __builtin_nan(""); }

__SS_REAL(fma, __SS_SAME, __SS_XYZ, (x, y, z), return __builtin_elementwise_fma(x, y, z))
template <class _X, class _Y, class _Z>
__SS_MATH __stridescope::IfNumbers<double, _X, _Y, _Z> fma(_X x, _Y y, _Z z) {
    return __builtin_fma(x, y, z);
}

__SS_REAL(lround, __SS_LONG, __SS_X, (x), return round(x))
__SS_REAL(llround, __SS_LONG_LONG, __SS_X, (x), return round(x))
__SS_REAL(lrint, __SS_LONG, __SS_X, (x), return rint(x))
__SS_REAL(llrint, __SS_LONG_LONG, __SS_X, (x), return rint(x))
__SS_MIXED1(lround, long) __SS_MIXED1(llround, long long)
__SS_MIXED1(lrint, long) __SS_MIXED1(llrint, long long)
__SS_REAL(ldexp, __SS_SAME, __SS_X_INT, (x, n), return __scale(x, Real(n)))
__SS_REAL(scalbn, __SS_SAME, __SS_X_INT, (x, n), return __scale(x, Real(n)))
__SS_REAL(scalbln, __SS_SAME, __SS_X_LONG, (x, n), return __scale(x, Real(n)))
template <class _X> __SS_MATH __stridescope::IfNumbers<double, _X> ldexp(_X x, int n) {
    return ldexp((double)x, n);
}
__SS_REAL(sincos, __SS_VOID, __SS_X_OUTS, (x, y, z), *y = sin(x), *z = cos(x))
__SS_REAL(sincospi, __SS_VOID, __SS_X_OUTS, (x, y, z), *y = sinpi(x), *z = cospi(x))
__SS_REAL(norm3d, __SS_SAME, __SS_XYZ, (x, y, z), return hypot(hypot(x, y), z))
__SS_REAL(rnorm3d, __SS_SAME, __SS_XYZ, (x, y, z), return 1 / norm3d(x, y, z))
__SS_REAL(norm4d, __SS_SAME, __SS_XYZW, (x, y, z, w), return hypot(hypot(x, y), hypot(z, w)))
__SS_REAL(rnorm4d, __SS_SAME, __SS_XYZW, (x, y, z, w), return 1 / norm4d(x, y, z, w))

#define __SS_CLASSIFY(name, Result, ...) \
    __SS_MATH Result name(float x) { return __VA_ARGS__; } \
    __SS_MATH Result name(double x) { return __VA_ARGS__; } \
    __SS_MIXED1(name, Result)
__SS_CLASSIFY(isnan, bool, x != x)
__SS_CLASSIFY(isinf, bool, fabs(x) == __builtin_inff())
__SS_CLASSIFY(isfinite, bool, fabs(x) < __builtin_inff())
__SS_CLASSIFY(isnormal, bool, __builtin_isnormal(x))
__SS_CLASSIFY(signbit, bool, __builtin_signbit(x))
__SS_CLASSIFY(fpclassify, int, __builtin_fpclassify(0, 1, 4, 3, 2, x))

__SS_REAL(ilogb, __SS_INT, __SS_X, (x),
    return x == 0 || x != x ? -__INT_MAX__ - 1 : isinf(x) ? __INT_MAX__ : (int)logb(x))
__SS_REAL(frexp, __SS_SAME, __SS_X_INT_OUT, (x, n),
    int exponent = x != 0 && isfinite(x) ? (int)logb(x) + 1 : 0;
    *n = exponent;
    return ldexp(x, -exponent))
__SS_REAL(modf, __SS_SAME, __SS_X_OUT, (x, y),
    *y = trunc(x);
    return copysign(isinf(x) ? 0 : x - trunc(x), x))
// Only the low three bits of the quotient are promised, and reducing x first keeps them exact.
__SS_REAL(remquo, __SS_SAME, __SS_XY_INT_OUT, (x, y, n),
    Real rest = remainder(x, y);
    *n = rest == rest ? (int)rint((fmod(x, 8 * y) - rest) / y) % 8 : 0;
    return rest)

// Neighbouring numbers of one sign have neighbouring bit patterns.
template <class _Bits, class _Real> __SS_MATH _Real __next_after(_Real x, _Real y) {
    if (!(x < y || x > y))
        return x == y ? y : x + y;
    if (x == 0)
        return copysign(__builtin_bit_cast(_Real, _Bits(1)), y);
    return __builtin_bit_cast(_Real, __builtin_bit_cast(_Bits, x) + ((x < y) == (x > 0) ? 1 : -1));
}
__SS_MATH float nextafterf(float x, float y) { return __next_after<int>(x, y); }
__SS_MATH float nextafter(float x, float y) { return __next_after<int>(x, y); }
__SS_MATH double nextafter(double x, double y) { return __next_after<long long>(x, y); }
__SS_MIXED2(nextafter)

#define __SS_ABS(name, Type) __SS_MATH Type name(Type x) { return __builtin_elementwise_abs(x); }
__SS_ABS(abs, int) __SS_ABS(abs, long) __SS_ABS(abs, long long) __SS_ABS(abs, float)
__SS_ABS(abs, double) __SS_ABS(labs, long) __SS_ABS(llabs, long long)

// The overloads for one type take precedence over std::min and std::max, as they do under nvcc.
#define __SS_EXTREME_OF(name, kind, Type) \
    __SS_YIELDING __SS_ANYWHERE Type name(Type x, Type y) { \
        return __builtin_elementwise_##kind(x, y); \
    }
#define __SS_EXTREME(name) \
    __SS_EXTREME_OF(name, name, int) __SS_EXTREME_OF(name, name, unsigned) \
    __SS_EXTREME_OF(name, name, float) __SS_EXTREME_OF(name, name, double) \
    __SS_EXTREME_OF(name, name, long) __SS_EXTREME_OF(name, name, unsigned long) \
    __SS_EXTREME_OF(name, name, long long) __SS_EXTREME_OF(name, name, unsigned long long) \
    __SS_EXTREME_OF(u##name, name, unsigned) __SS_EXTREME_OF(ll##name, name, long long) \
    __SS_EXTREME_OF(ull##name, name, unsigned long long) \
    template <class _X, class _Y, class _Common = __stridescope::Common<_X, _Y>> \
    __SS_ANYWHERE _Common name(_X x, _Y y) { \
        return __builtin_elementwise_##name((_Common)x, (_Common)y); \
    }
__SS_EXTREME(min)
__SS_EXTREME(max)

namespace std {
using ::abs, ::labs, ::llabs, ::fpclassify, ::isfinite, ::isinf, ::isnan, ::isnormal, ::signbit;
#define __SS_EXPORT(a, b, c, d) using ::a, ::a##f, ::b, ::b##f, ::c, ::c##f, ::d, ::d##f;
__SS_EXPORT(acos, acosh, asin, asinh) __SS_EXPORT(atan, atan2, atanh, cbrt)
__SS_EXPORT(ceil, copysign, cos, cosh) __SS_EXPORT(erf, erfc, exp, exp2)
__SS_EXPORT(expm1, fabs, fdim, floor) __SS_EXPORT(fma, fmax, fmin, fmod)
__SS_EXPORT(frexp, hypot, ilogb, ldexp) __SS_EXPORT(lgamma, llrint, llround, log)
__SS_EXPORT(log10, log1p, log2, logb) __SS_EXPORT(lrint, lround, modf, nan)
__SS_EXPORT(nearbyint, nextafter, pow, remainder) __SS_EXPORT(remquo, rint, round, scalbln)
__SS_EXPORT(scalbn, sin, sinh, sqrt) __SS_EXPORT(tan, tanh, tgamma, trunc)
} // namespace std
