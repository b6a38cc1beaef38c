// These are complex numbers in single and double precision.
#pragma once

#include "cuda_runtime.h"
#ifndef __CUDA__
#include <math.h>
#endif

#define __SS_COMPLEX(Complex, Real, f) \
    using Complex = Real##2; \
    __SS_ANYWHERE Complex make_##Complex(Real x, Real y) { return make_##Real##2(x, y); } \
    __SS_ANYWHERE Real cuCreal##f(Complex a) { return a.x; } \
    __SS_ANYWHERE Real cuCimag##f(Complex a) { return a.y; } \
    __SS_ANYWHERE Real cuCabs##f(Complex a) { return hypot##f(a.x, a.y); } \
    __SS_ANYWHERE Complex cuConj##f(Complex a) { return make_##Complex(a.x, -a.y); } \
    __SS_ANYWHERE Complex cuCadd##f(Complex a, Complex b) { \
        return make_##Complex(a.x + b.x, a.y + b.y); \
    } \
    __SS_ANYWHERE Complex cuCsub##f(Complex a, Complex b) { \
        return make_##Complex(a.x - b.x, a.y - b.y); \
    } \
    __SS_ANYWHERE Complex cuCmul##f(Complex a, Complex b) { \
        return make_##Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); \
    } \
    __SS_ANYWHERE Complex cuCfma##f(Complex a, Complex b, Complex c) { \
        return cuCadd##f(cuCmul##f(a, b), c); \
    } \
    __SS_ANYWHERE Complex cuCdiv##f(Complex a, Complex b) { \
        Real size = cuCabs##f(b); \
        Complex turned = cuCmul##f(a, make_##Complex(b.x / size, -b.y / size)); \
        return make_##Complex(turned.x / size, turned.y / size); \
    }
__SS_COMPLEX(cuFloatComplex, float, f)
__SS_COMPLEX(cuDoubleComplex, double, )

using cuComplex = cuFloatComplex;
__SS_ANYWHERE cuComplex make_cuComplex(float x, float y) { return make_float2(x, y); }
__SS_ANYWHERE cuDoubleComplex cuComplexFloatToDouble(cuComplex a) { return make_double2(a.x, a.y); }
__SS_ANYWHERE cuComplex cuComplexDoubleToFloat(cuDoubleComplex a) { return make_float2(a.x, a.y); }
