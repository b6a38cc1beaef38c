// These are CUDA's attributes, and the few tools from which the other headers are built.
#pragma once

// Thrust tests for this name.
#define __HOST_DEFINES_H__

#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define CUDARTAPI
#define CUDART_CB

#ifdef __cplusplus
#define __SS_DEFAULT(value) = value
#define __SS_C extern "C"
#else
#define __SS_DEFAULT(value)
#define __SS_C extern
#endif
// A fault is reported on the line of its call, so the optimizer must not merge two calls.
#ifdef __clang__
#define __SS_API __SS_C __attribute__((nomerge))
#else
#define __SS_API __SS_C
#endif

#ifndef __CUDA__

// A program's plain C and C++ files may include CUDA's headers too.
#define __global__
#define __device__
#define __host__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __SS_INLINE
#define __SS_ANYWHERE static inline
#define __SS_MEMBER inline

#else

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
// Clang accepts its managed attribute only for HIP. The runtime library knows such a variable by
// its alignment, and lets kernels use the host's copy, which has its pages to itself.
#if !defined(STRIDESCOPE_PROGRAM)
#define __managed__ __attribute__((device))
#elif defined(__CUDA_ARCH__)
#define __managed__ __attribute__((device, aligned(4096)))
#else
#define __managed__ __attribute__((device, aligned(4096), section("stridescope_managed")))
#endif
#ifdef __OPTIMIZE__
#define __forceinline__ __inline__ __attribute__((always_inline))
#else
// A fault in such a function can then be traced to its call.
#define __forceinline__ __inline__
#endif
#define __inline_hint__ __inline__
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
// Clang 19 has neither of these, and neither changes what a kernel computes.
#define __maxnreg__(count)
#define __grid_constant__

// A function without debug information lends its instructions to the source line that calls it.
#define __SS_INLINE __attribute__((always_inline, nodebug))
#define __SS_DEVICE inline __attribute__((device, always_inline, nodebug))
#define __SS_ANYWHERE inline __attribute__((host, device, always_inline, nodebug))
#define __SS_MEMBER __SS_ANYWHERE
// A template loses to the user's own function of the same signature, instead of clashing with it.
#define __SS_YIELDING template <class = void>

namespace __stridescope {

template <bool _Holds, class _Type> struct EnableIf {};
template <class _Type> struct EnableIf<true, _Type> {
    using Type = _Type;
};
template <bool _Holds, class _Type> using If = typename EnableIf<_Holds, _Type>::Type;

// A parameter of this type takes no part in deduction, so its argument is converted.
template <class _Type> using Same = If<sizeof(_Type) != 0, _Type>;

template <class _Type> constexpr bool isNumber = __is_arithmetic(_Type) || __is_enum(_Type);

// This is the type in which C++ would add the two numbers.
template <class _Left, class _Right = _Left>
using Common = decltype(+If<isNumber<_Left>, _Left>() + +If<isNumber<_Right>, _Right>());

} // namespace __stridescope

#endif
