// The host has no instructions for half precision and bfloat16, so it converts them with these.
#pragma once

#include "cuda_runtime.h"

namespace __stridescope {

// `fraction` is the number of bits after the point. The mode is the last letter of PTX's name.
__SS_MEMBER unsigned short narrowed(double value, int fraction, char mode) {
    const int bias = (1 << (14 - fraction)) - 1;
    const unsigned infinite = 0x7fff >> fraction << fraction;
    const unsigned sign = __builtin_signbit(value) ? 0x8000 : 0;
    const double size = __builtin_fabs(value);
    if (!(size < __builtin_inf()))
        return size == size ? sign | infinite : 0x7fff;
    int exponent = 0;
    __builtin_frexp(size, &exponent);
    exponent = size == 0 || exponent - 1 < 1 - bias ? 1 - bias : exponent - 1;
    const double scaled = __builtin_ldexp(size, fraction - exponent);
    const bool goesUp = mode == (sign ? 'm' : 'p');
    const double whole = mode == 'n' ? __builtin_rint(scaled)
        : goesUp ? __builtin_ceil(scaled) : __builtin_floor(scaled);
    // A fraction that overflows carries into the exponent.
    const unsigned bits = ((exponent + bias - 1) << fraction) + (unsigned)whole;
    return sign | (bits < infinite ? bits : infinite - (mode != 'n' && !goesUp));
}

__SS_MEMBER float widened(unsigned short bits, int fraction) {
    const int bias = (1 << (14 - fraction)) - 1;
    const int exponent = (bits & 0x7fff) >> fraction, rest = bits & ((1 << fraction) - 1);
    const float size = exponent == 2 * bias + 1 ? (rest ? __builtin_nanf("") : __builtin_inff())
        : __builtin_ldexpf(rest + (exponent ? 1 << fraction : 0),
              (exponent ? exponent : 1) - bias - fraction);
    return bits & 0x8000 ? -size : size;
}

} // namespace __stridescope

#ifdef __CUDA_ARCH__
#define __SS_EITHER(onHost, ...) asm(__VA_ARGS__)
#else
#define __SS_EITHER(onHost, ...) onHost
#endif
