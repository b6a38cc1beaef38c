// These are the IEEE half-precision types.
#pragma once

#include "half_on_host.h"

#define __SS_ONE __half
#define __SS_TWO __half2
#define __SS_NAME(before, after) before##half##after
#define __SS_BROADCAST __half2half2
#define __SS_PTX "f16"
#define __SS_FRACTION 10
#include "half_precision.h"

typedef __half half, __nv_half, nv_half;
typedef __half2 half2, __nv_half2, nv_half2;

#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
