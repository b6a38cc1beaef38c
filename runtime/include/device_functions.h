// These are the barriers, the integer intrinsics and the memory accesses with cache hints.
#pragma once

#include "device_library.h"
#include "vector_types.h"

// Clang itself provides __syncthreads, __builtin_assume and the other hints to the optimizer.
__SS_DEVICE int __syncthreads_count(int predicate) { return __nvvm_bar0_popc(predicate); }
__SS_DEVICE int __syncthreads_and(int predicate) { return __nvvm_bar0_and(predicate); }
__SS_DEVICE int __syncthreads_or(int predicate) { return __nvvm_bar0_or(predicate); }
__SS_DEVICE void __threadfence_block() { __nvvm_membar_cta(); }
__SS_DEVICE void __threadfence() { __nvvm_membar_gl(); }
__SS_DEVICE void __threadfence_system() { __nvvm_membar_sys(); }
__SS_DEVICE void __nanosleep(unsigned time) { asm volatile("nanosleep.u32 %0;" ::"r"(time)); }
__SS_DEVICE void __trap() { __builtin_trap(); }
__SS_DEVICE void __brkpt() { __builtin_trap(); }
static __SS_DEVICE clock_t clock() { return (unsigned)__nvvm_read_ptx_sreg_clock(); }
__SS_DEVICE long long clock64() { return __nvvm_read_ptx_sreg_clock64(); }

__SS_DEVICE int __popc(unsigned x) { return __builtin_popcount(x); }
__SS_DEVICE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
__SS_DEVICE int __clz(int x) { return __builtin_clzg((unsigned)x, 32); }
__SS_DEVICE int __clzll(long long x) { return __builtin_clzg((unsigned long long)x, 64); }
__SS_DEVICE int __ffs(int x) { return __builtin_ffs(x); }
__SS_DEVICE int __ffsll(long long x) { return __builtin_ffsll(x); }
__SS_DEVICE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
__SS_DEVICE unsigned long long __brevll(unsigned long long x) { return __builtin_bitreverse64(x); }
__SS_DEVICE unsigned __fns(unsigned mask, unsigned base, int n) {
    return __nvvm_fns(mask, base, n);
}
// PTX gives the top bit of each selector a meaning that CUDA does not.
__SS_DEVICE unsigned __byte_perm(unsigned x, unsigned y, unsigned selectors) {
    return __nvvm_prmt(x, y, selectors & 0x7777);
}
__SS_DEVICE int __mul24(int x, int y) { return __nvvm_mul24_i(x, y); }
__SS_DEVICE unsigned __umul24(unsigned x, unsigned y) { return __nvvm_mul24_ui(x, y); }
__SS_DEVICE int __mulhi(int x, int y) { return __nvvm_mulhi_i(x, y); }
__SS_DEVICE unsigned __umulhi(unsigned x, unsigned y) { return __nvvm_mulhi_ui(x, y); }
__SS_DEVICE long long __mul64hi(long long x, long long y) { return __nvvm_mulhi_ll(x, y); }
__SS_DEVICE unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
    return __nvvm_mulhi_ull(x, y);
}
__SS_DEVICE unsigned __sad(int x, int y, unsigned z) { return __nvvm_sad_i(x, y, z); }
__SS_DEVICE unsigned __usad(unsigned x, unsigned y, unsigned z) { return __nvvm_sad_ui(x, y, z); }
__SS_DEVICE int __hadd(int x, int y) { return (x & y) + ((x ^ y) >> 1); }
__SS_DEVICE int __rhadd(int x, int y) { return (x | y) - ((x ^ y) >> 1); }
__SS_DEVICE unsigned __uhadd(unsigned x, unsigned y) { return (x & y) + ((x ^ y) >> 1); }
__SS_DEVICE unsigned __urhadd(unsigned x, unsigned y) { return (x | y) - ((x ^ y) >> 1); }

#define __SS_TERNARY(name, Word, opcode) \
    __SS_DEVICE Word name(Word x, Word y, Word z) { \
        asm(opcode " %0, %1, %2, %3;" : "=r"(x) : "r"(x), "r"(y), "r"(z)); \
        return x; \
    }
__SS_TERNARY(__funnelshift_l, unsigned, "shf.l.wrap.b32")
__SS_TERNARY(__funnelshift_lc, unsigned, "shf.l.clamp.b32")
__SS_TERNARY(__funnelshift_r, unsigned, "shf.r.wrap.b32")
__SS_TERNARY(__funnelshift_rc, unsigned, "shf.r.clamp.b32")

#define __SS_DOT_PRODUCT(name, opcode, Left) \
    __SS_TERNARY(name, int, opcode ".s32.s32") \
    __SS_TERNARY(name, unsigned, opcode ".u32.u32") \
    __SS_DEVICE int name(Left x, char4 y, int z) { return name(*(int*)&x, *(int*)&y, z); } \
    __SS_DEVICE unsigned name(u##Left x, uchar4 y, unsigned z) { \
        return name(*(unsigned*)&x, *(unsigned*)&y, z); \
    }
__SS_DOT_PRODUCT(__dp4a, "dp4a", char4)
__SS_DOT_PRODUCT(__dp2a_lo, "dp2a.lo", short2)
__SS_DOT_PRODUCT(__dp2a_hi, "dp2a.hi", short2)

namespace __stridescope {

enum class Simd {
    Add, Subtract, AddSaturated, SubtractSaturated, Minimum, Maximum, Distance, Average,
    Equal, Unequal, Less, LessOrEqual, Greater, GreaterOrEqual, SumOfDistances
};

// This applies one operation to each byte or half of a word.
template <Simd _Kind, class _Part> __SS_DEVICE unsigned simd(unsigned left, unsigned right) {
    constexpr int bits = 8 * sizeof(_Part), ones = (1 << bits) - 1;
    constexpr int low = _Part(-1) < 0 ? -(1 << (bits - 1)) : 0, high = low + ones;
    unsigned result = 0;
#pragma unroll
    for (int shift = 0; shift < 32; shift += bits) {
        int x = _Part(left >> shift), y = _Part(right >> shift), part;
        switch (_Kind) {
        case Simd::Add: part = x + y; break;
        case Simd::Subtract: part = x - y; break;
        case Simd::AddSaturated: part = min(max(x + y, low), high); break;
        case Simd::SubtractSaturated: part = min(max(x - y, low), high); break;
        case Simd::Minimum: part = x < y ? x : y; break;
        case Simd::Maximum: part = x > y ? x : y; break;
        case Simd::Average: part = (x + y + (x + y >= 0)) >> 1; break;
        case Simd::Equal: part = -(x == y); break;
        case Simd::Unequal: part = -(x != y); break;
        case Simd::Less: part = -(x < y); break;
        case Simd::LessOrEqual: part = -(x <= y); break;
        case Simd::Greater: part = -(x > y); break;
        case Simd::GreaterOrEqual: part = -(x >= y); break;
        default: part = x > y ? x - y : y - x;
        }
        result += _Kind == Simd::SumOfDistances ? part : unsigned(part & ones) << shift;
    }
    return result;
}

} // namespace __stridescope

// The dependent type puts off the instantiation until the function is used.
#define __SS_SIMD_OF(name, kind, Part) \
    template <class _Part = Part> __SS_DEVICE unsigned name(unsigned x, unsigned y) { \
        return __stridescope::simd<__stridescope::Simd::kind, _Part>(x, y); \
    }
#define __SS_SIMD(name, kind, sign) \
    __SS_SIMD_OF(name##2, kind, sign short) __SS_SIMD_OF(name##4, kind, sign char)
#define __SS_SIMD_SIGNS(name, kind) \
    __SS_SIMD(name##s, kind, signed) __SS_SIMD(name##u, kind, unsigned)
__SS_SIMD(__vadd, Add, unsigned) __SS_SIMD(__vsub, Subtract, unsigned)
__SS_SIMD(__vaddss, AddSaturated, signed) __SS_SIMD(__vaddus, AddSaturated, unsigned)
__SS_SIMD(__vsubss, SubtractSaturated, signed) __SS_SIMD(__vsubus, SubtractSaturated, unsigned)
__SS_SIMD(__vcmpeq, Equal, unsigned) __SS_SIMD(__vcmpne, Unequal, unsigned)
__SS_SIMD_SIGNS(__vmin, Minimum) __SS_SIMD_SIGNS(__vmax, Maximum) __SS_SIMD_SIGNS(__vavg, Average)
__SS_SIMD_SIGNS(__vabsdiff, Distance) __SS_SIMD_SIGNS(__vsad, SumOfDistances)
__SS_SIMD_SIGNS(__vcmplt, Less) __SS_SIMD_SIGNS(__vcmple, LessOrEqual)
__SS_SIMD_SIGNS(__vcmpgt, Greater) __SS_SIMD_SIGNS(__vcmpge, GreaterOrEqual)

// A cache hint does not change which bytes are touched, so these are ordinary accesses.
#define __SS_LOAD(name) \
    template <class _Type> __SS_DEVICE _Type name(const _Type* address) { return *address; }
#define __SS_STORE(name) \
    template <class _Type> \
    __SS_DEVICE void name(_Type* address, const __stridescope::Same<_Type>& value) { \
        *address = value; \
    }
__SS_LOAD(__ldg) __SS_LOAD(__ldca) __SS_LOAD(__ldcs) __SS_LOAD(__ldlu)
__SS_STORE(__stwb) __SS_STORE(__stcg) __SS_STORE(__stcs) __SS_STORE(__stwt)

// Loops wait for another block's store with these two, so they must really load every time.
#define __SS_FRESH_LOAD(name) \
    template <class _Type> __SS_DEVICE _Type name(const _Type* address) { \
        asm volatile("" ::: "memory"); \
        return *address; \
    }
__SS_FRESH_LOAD(__ldcg) __SS_FRESH_LOAD(__ldcv)

#define __SS_SPACE(Name, name, ptx, number) \
    __SS_DEVICE unsigned __is##Name(const void* place) { return __nvvm_isspacep_##ptx(place); } \
    __SS_DEVICE size_t __cvta_generic_to_##name(const void* address) { \
        return (size_t)(const __attribute__((address_space(number))) void*)address; \
    } \
    __SS_DEVICE void* __cvta_##name##_to_generic(size_t offset) { \
        return (void*)(__attribute__((address_space(number))) void*)offset; \
    }
__SS_SPACE(Global, global, global, 1)
__SS_SPACE(Shared, shared, shared, 3)
__SS_SPACE(Constant, constant, const, 4)
__SS_SPACE(Local, local, local, 5)
