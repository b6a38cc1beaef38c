// These built-in variables tell a thread where it is in the launch.
#pragma once

#include "vector_types.h"

// Each member is a property, so that reading it reads the special register and nothing else.
#define __SS_AXIS(axis, source) \
    __declspec(property(get = __read_##axis)) unsigned axis; \
    static __SS_DEVICE unsigned __read_##axis() { return __nvvm_read_ptx_sreg_##source##_##axis(); }

#define __SS_INDEX(name, Type, source) \
    struct Type { \
        __SS_AXIS(x, source) __SS_AXIS(y, source) __SS_AXIS(z, source) \
        __SS_DEVICE operator uint3() const { return {__read_x(), __read_y(), __read_z()}; } \
        __SS_DEVICE operator dim3() const { return {__read_x(), __read_y(), __read_z()}; } \
    }; \
    static constexpr __attribute__((device, nodebug)) Type name{};

__SS_INDEX(threadIdx, __ThreadIndex, tid)
__SS_INDEX(blockIdx, __BlockIndex, ctaid)
__SS_INDEX(blockDim, __BlockSize, ntid)
__SS_INDEX(gridDim, __GridSize, nctaid)

static constexpr int warpSize = 32;
