// These are the bfloat16 types, which keep the range of float and give up precision.
#pragma once

#include "half_on_host.h"

#define __SS_ONE __nv_bfloat16
#define __SS_TWO __nv_bfloat162
#define __SS_NAME(before, after) before##bfloat16##after
#define __SS_BROADCAST __bfloat162bfloat162
#define __SS_PTX "bf16"
#define __SS_FRACTION 7
#include "half_precision.h"

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
