// These are the fast approximations, the explicitly rounded operations and the casts.
#pragma once

#include "math_functions.h"

// They are static because the C library declares host functions with some of the same names.
#define __SS_FAST static __SS_DEVICE

__SS_FAST float __exp2f(float x) { return __nvvm_ex2_approx_f(x); }
__SS_FAST float __expf(float x) { return __nvvm_ex2_approx_f(x * 1.44269504f); }
__SS_FAST float __exp10f(float x) { return __nvvm_ex2_approx_f(x * 3.32192809f); }
__SS_FAST float __log2f(float x) { return __nvvm_lg2_approx_f(x); }
__SS_FAST float __logf(float x) { return __nvvm_lg2_approx_f(x) * 0.693147181f; }
__SS_FAST float __log10f(float x) { return __nvvm_lg2_approx_f(x) * 0.301029996f; }
__SS_FAST float __powf(float x, float y) { return __nvvm_ex2_approx_f(y * __log2f(x)); }
__SS_FAST float __fdividef(float x, float y) { return __nvvm_div_approx_f(x, y); }
__SS_FAST float __sinf(float x) { return __nvvm_sin_approx_f(x); }
__SS_FAST float __cosf(float x) { return __nvvm_cos_approx_f(x); }
__SS_FAST float __tanf(float x) { return __fdividef(__sinf(x), __cosf(x)); }
__SS_FAST float __tanhf(float x) { return tanhf(x); }
__SS_FAST void __sincosf(float x, float* sine, float* cosine) {
    *sine = __sinf(x);
    *cosine = __cosf(x);
}
__SS_FAST float __saturatef(float x) { return __nvvm_saturate_f(x); }
__SS_FAST float __frsqrt_rn(float x) { return 1 / __builtin_sqrt(x); }

// These names are reserved, so they can be macros, which cost far less to parse than functions.
#define __fadd_rn __nvvm_add_rn_f
#define __fmul_rn __nvvm_mul_rn_f
#define __fdiv_rn __nvvm_div_rn_f
#define __frcp_rn __nvvm_rcp_rn_f
#define __fsqrt_rn __nvvm_sqrt_rn_f
#define __fsub_rn(x, ...) __nvvm_add_rn_f(x, -(float)(__VA_ARGS__))
#define __fmaf_rn __nvvm_fma_rn_f
#define __fadd_rz __nvvm_add_rz_f
#define __fmul_rz __nvvm_mul_rz_f
#define __fdiv_rz __nvvm_div_rz_f
#define __frcp_rz __nvvm_rcp_rz_f
#define __fsqrt_rz __nvvm_sqrt_rz_f
#define __fsub_rz(x, ...) __nvvm_add_rz_f(x, -(float)(__VA_ARGS__))
#define __fmaf_rz __nvvm_fma_rz_f
#define __fadd_ru __nvvm_add_rp_f
#define __fmul_ru __nvvm_mul_rp_f
#define __fdiv_ru __nvvm_div_rp_f
#define __frcp_ru __nvvm_rcp_rp_f
#define __fsqrt_ru __nvvm_sqrt_rp_f
#define __fsub_ru(x, ...) __nvvm_add_rp_f(x, -(float)(__VA_ARGS__))
#define __fmaf_ru __nvvm_fma_rp_f
#define __fadd_rd __nvvm_add_rm_f
#define __fmul_rd __nvvm_mul_rm_f
#define __fdiv_rd __nvvm_div_rm_f
#define __frcp_rd __nvvm_rcp_rm_f
#define __fsqrt_rd __nvvm_sqrt_rm_f
#define __fsub_rd(x, ...) __nvvm_add_rm_f(x, -(float)(__VA_ARGS__))
#define __fmaf_rd __nvvm_fma_rm_f
#define __dadd_rn __nvvm_add_rn_d
#define __dmul_rn __nvvm_mul_rn_d
#define __ddiv_rn __nvvm_div_rn_d
#define __drcp_rn __nvvm_rcp_rn_d
#define __dsqrt_rn __nvvm_sqrt_rn_d
#define __dsub_rn(x, ...) __nvvm_add_rn_d(x, -(double)(__VA_ARGS__))
#define __fma_rn __nvvm_fma_rn_d
#define __dadd_rz __nvvm_add_rz_d
#define __dmul_rz __nvvm_mul_rz_d
#define __ddiv_rz __nvvm_div_rz_d
#define __drcp_rz __nvvm_rcp_rz_d
#define __dsqrt_rz __nvvm_sqrt_rz_d
#define __dsub_rz(x, ...) __nvvm_add_rz_d(x, -(double)(__VA_ARGS__))
#define __fma_rz __nvvm_fma_rz_d
#define __dadd_ru __nvvm_add_rp_d
#define __dmul_ru __nvvm_mul_rp_d
#define __ddiv_ru __nvvm_div_rp_d
#define __drcp_ru __nvvm_rcp_rp_d
#define __dsqrt_ru __nvvm_sqrt_rp_d
#define __dsub_ru(x, ...) __nvvm_add_rp_d(x, -(double)(__VA_ARGS__))
#define __fma_ru __nvvm_fma_rp_d
#define __dadd_rd __nvvm_add_rm_d
#define __dmul_rd __nvvm_mul_rm_d
#define __ddiv_rd __nvvm_div_rm_d
#define __drcp_rd __nvvm_rcp_rm_d
#define __dsqrt_rd __nvvm_sqrt_rm_d
#define __dsub_rd(x, ...) __nvvm_add_rm_d(x, -(double)(__VA_ARGS__))
#define __fma_rd __nvvm_fma_rm_d

#define __float2int_rn __nvvm_f2i_rn
#define __float2int_rz __nvvm_f2i_rz
#define __float2int_ru __nvvm_f2i_rp
#define __float2int_rd __nvvm_f2i_rm
#define __float2uint_rn __nvvm_f2ui_rn
#define __float2uint_rz __nvvm_f2ui_rz
#define __float2uint_ru __nvvm_f2ui_rp
#define __float2uint_rd __nvvm_f2ui_rm
#define __float2ll_rn __nvvm_f2ll_rn
#define __float2ll_rz __nvvm_f2ll_rz
#define __float2ll_ru __nvvm_f2ll_rp
#define __float2ll_rd __nvvm_f2ll_rm
#define __float2ull_rn __nvvm_f2ull_rn
#define __float2ull_rz __nvvm_f2ull_rz
#define __float2ull_ru __nvvm_f2ull_rp
#define __float2ull_rd __nvvm_f2ull_rm
#define __double2int_rn __nvvm_d2i_rn
#define __double2int_rz __nvvm_d2i_rz
#define __double2int_ru __nvvm_d2i_rp
#define __double2int_rd __nvvm_d2i_rm
#define __double2uint_rn __nvvm_d2ui_rn
#define __double2uint_rz __nvvm_d2ui_rz
#define __double2uint_ru __nvvm_d2ui_rp
#define __double2uint_rd __nvvm_d2ui_rm
#define __double2ll_rn __nvvm_d2ll_rn
#define __double2ll_rz __nvvm_d2ll_rz
#define __double2ll_ru __nvvm_d2ll_rp
#define __double2ll_rd __nvvm_d2ll_rm
#define __double2ull_rn __nvvm_d2ull_rn
#define __double2ull_rz __nvvm_d2ull_rz
#define __double2ull_ru __nvvm_d2ull_rp
#define __double2ull_rd __nvvm_d2ull_rm
#define __int2float_rn __nvvm_i2f_rn
#define __int2float_rz __nvvm_i2f_rz
#define __int2float_ru __nvvm_i2f_rp
#define __int2float_rd __nvvm_i2f_rm
#define __uint2float_rn __nvvm_ui2f_rn
#define __uint2float_rz __nvvm_ui2f_rz
#define __uint2float_ru __nvvm_ui2f_rp
#define __uint2float_rd __nvvm_ui2f_rm
#define __ll2float_rn __nvvm_ll2f_rn
#define __ll2float_rz __nvvm_ll2f_rz
#define __ll2float_ru __nvvm_ll2f_rp
#define __ll2float_rd __nvvm_ll2f_rm
#define __ull2float_rn __nvvm_ull2f_rn
#define __ull2float_rz __nvvm_ull2f_rz
#define __ull2float_ru __nvvm_ull2f_rp
#define __ull2float_rd __nvvm_ull2f_rm
#define __ll2double_rn __nvvm_ll2d_rn
#define __ll2double_rz __nvvm_ll2d_rz
#define __ll2double_ru __nvvm_ll2d_rp
#define __ll2double_rd __nvvm_ll2d_rm
#define __ull2double_rn __nvvm_ull2d_rn
#define __ull2double_rz __nvvm_ull2d_rz
#define __ull2double_ru __nvvm_ull2d_rp
#define __ull2double_rd __nvvm_ull2d_rm
#define __double2float_rn __nvvm_d2f_rn
#define __double2float_rz __nvvm_d2f_rz
#define __double2float_ru __nvvm_d2f_rp
#define __double2float_rd __nvvm_d2f_rm
#define __int2double_rn __nvvm_i2d_rn
#define __uint2double_rn __nvvm_ui2d_rn

#define __SS_REINTERPRET(name, To, From) \
    __SS_FAST To name(From x) { return __builtin_bit_cast(To, x); }
__SS_REINTERPRET(__float_as_int, int, float)
__SS_REINTERPRET(__float_as_uint, unsigned, float)
__SS_REINTERPRET(__int_as_float, float, int)
__SS_REINTERPRET(__uint_as_float, float, unsigned)
__SS_REINTERPRET(__double_as_longlong, long long, double)
__SS_REINTERPRET(__longlong_as_double, double, long long)
__SS_FAST int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
__SS_FAST int __double2loint(double x) { return __double_as_longlong(x); }
__SS_FAST double __hiloint2double(int high, int low) {
    return __longlong_as_double((unsigned long long)high << 32 | (unsigned)low);
}
