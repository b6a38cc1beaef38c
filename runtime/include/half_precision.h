// This is the body of both cuda_fp16.h and cuda_bf16.h, so it has no include guard. They name the
// scalar (__SS_ONE), the pair (__SS_TWO) and the PTX type, and say how function names are spelled.

#define __SS_RAW(Type) __SS_RAW_PASTED(Type)
#define __SS_RAW_PASTED(Type) Type##_raw
#define __SS_WORD(pair) __builtin_bit_cast(unsigned, pair)

struct __SS_RAW(__SS_ONE) {
    unsigned short x;
};
struct __align__(4) __SS_RAW(__SS_TWO) {
    unsigned short x, y;
};

struct __SS_ONE {
    unsigned short __bits;

    __SS_INLINE __SS_ONE() = default;
    __SS_MEMBER constexpr __SS_ONE(__SS_RAW(__SS_ONE) raw) : __bits(raw.x) {}
    __SS_MEMBER __SS_ONE(float value) {
        __SS_EITHER(__bits = __stridescope::narrowed(value, __SS_FRACTION, 'n'),
            "cvt.rn." __SS_PTX ".f32 %0, %1;" : "=h"(__bits) : "f"(value));
    }
    __SS_MEMBER __SS_ONE(double value) {
        __SS_EITHER(__bits = __stridescope::narrowed(value, __SS_FRACTION, 'n'),
            "cvt.rn." __SS_PTX ".f64 %0, %1;" : "=h"(__bits) : "d"(value));
    }
    template <class _Integer, class = decltype(_Integer() % 2)>
    __SS_MEMBER __SS_ONE(_Integer value) : __SS_ONE((float)value) {}
    __SS_MEMBER operator __SS_RAW(__SS_ONE)() const { return {__bits}; }
    __SS_MEMBER operator float() const {
        float value;
        __SS_EITHER(value = __stridescope::widened(__bits, __SS_FRACTION),
            "cvt.f32." __SS_PTX " %0, %1;" : "=f"(value) : "h"(__bits));
        return value;
    }
};

struct __align__(4) __SS_TWO {
    __SS_ONE x, y;

    __SS_INLINE __SS_TWO() = default;
    __SS_MEMBER constexpr __SS_TWO(__SS_ONE x, __SS_ONE y) : x(x), y(y) {}
    __SS_MEMBER __SS_TWO(__SS_RAW(__SS_TWO) raw) { x.__bits = raw.x, y.__bits = raw.y; }
    __SS_MEMBER operator __SS_RAW(__SS_TWO)() const { return {x.__bits, y.__bits}; }
};

#define __SS_CONVERSION(To, before, after, From, ...) \
    __SS_ANYWHERE To __SS_NAME(before, after)(From a) { return __VA_ARGS__; }
__SS_CONVERSION(__SS_ONE, __float2, , float, a)
__SS_CONVERSION(__SS_ONE, __double2, , double, a)
__SS_CONVERSION(float, __, 2float, __SS_ONE, a)
__SS_CONVERSION(__SS_TWO, __float2, 2_rn, float, {a, a})
__SS_CONVERSION(__SS_TWO, __float22, 2_rn, float2, {a.x, a.y})
__SS_CONVERSION(float2, __, 22float2, __SS_TWO, {a.x, a.y})
__SS_CONVERSION(__SS_ONE, __low2, , __SS_TWO, a.x)
__SS_CONVERSION(__SS_ONE, __high2, , __SS_TWO, a.y)
__SS_CONVERSION(__SS_TWO, __low2, 2, __SS_TWO, {a.x, a.x})
__SS_CONVERSION(__SS_TWO, __high2, 2, __SS_TWO, {a.y, a.y})
__SS_CONVERSION(short, __, _as_short, __SS_ONE, a.__bits)
__SS_CONVERSION(unsigned short, __, _as_ushort, __SS_ONE, a.__bits)
__SS_CONVERSION(__SS_ONE, __short_as_, , short, __builtin_bit_cast(__SS_ONE, a))
__SS_CONVERSION(__SS_ONE, __ushort_as_, , unsigned short, __builtin_bit_cast(__SS_ONE, a))
__SS_ANYWHERE float __low2float(__SS_TWO a) { return a.x; }
__SS_ANYWHERE float __high2float(__SS_TWO a) { return a.y; }
__SS_ANYWHERE __SS_TWO __lowhigh2highlow(__SS_TWO a) { return {a.y, a.x}; }
__SS_ANYWHERE __SS_TWO __SS_BROADCAST(__SS_ONE a) { return {a, a}; }
__SS_ANYWHERE __SS_TWO __SS_NAME(make_, 2)(__SS_ONE a, __SS_ONE b) { return {a, b}; }
__SS_ANYWHERE __SS_TWO __SS_NAME(__halves2, 2)(__SS_ONE a, __SS_ONE b) { return {a, b}; }
__SS_ANYWHERE __SS_TWO __SS_NAME(__floats2, 2_rn)(float a, float b) { return {a, b}; }
__SS_ANYWHERE __SS_TWO __SS_NAME(__lows2, 2)(__SS_TWO a, __SS_TWO b) { return {a.x, b.x}; }
__SS_ANYWHERE __SS_TWO __SS_NAME(__highs2, 2)(__SS_TWO a, __SS_TWO b) { return {a.y, b.y}; }

#define __SS_NARROW(name, From, mode, source, operand) \
    __SS_ANYWHERE __SS_ONE name(From a) { \
        __SS_ONE result; \
        __SS_EITHER(result.__bits = __stridescope::narrowed(a, __SS_FRACTION, #mode[1]), \
            "cvt." #mode "." __SS_PTX source " %0, %1;" : "=h"(result.__bits) : operand); \
        return result; \
    }
#ifdef __CUDA__
#define __SS_TO_INTEGER(name, Integer, convert) \
    __SS_DEVICE Integer name(__SS_ONE a) { return convert(a); }
#else
#define __SS_TO_INTEGER(name, Integer, convert)
#endif
// An integer passes through double, which holds it exactly, so that it is rounded only once.
#define __SS_HALF_INTEGER(name, Integer, wide, mode, ptx) \
    __SS_NARROW(__SS_NAME(__##name##2, _##mode), Integer, ptx, ".f64", "d"((double)a)) \
    __SS_TO_INTEGER(__SS_NAME(__, 2##name##_##mode), Integer, __float2##wide##_##mode)
#define __SS_HALF_ROUNDING(mode, ptx) \
    __SS_NARROW(__SS_NAME(__float2, _##mode), float, ptx, ".f32", "f"(a)) \
    __SS_HALF_INTEGER(short, short, int, mode, ptx) \
    __SS_HALF_INTEGER(ushort, unsigned short, uint, mode, ptx) \
    __SS_HALF_INTEGER(int, int, int, mode, ptx) \
    __SS_HALF_INTEGER(uint, unsigned, uint, mode, ptx) \
    __SS_HALF_INTEGER(ll, long long, ll, mode, ptx) \
    __SS_HALF_INTEGER(ull, unsigned long long, ull, mode, ptx)
__SS_HALF_ROUNDING(rn, rn)
__SS_HALF_ROUNDING(rz, rz)
__SS_HALF_ROUNDING(ru, rp)
__SS_HALF_ROUNDING(rd, rm)

#ifdef __CUDA__

#define __SS_HALF_INSTRUCTION(name, opcode, onHost) \
    __SS_ANYWHERE __SS_ONE name(__SS_ONE a, __SS_ONE b) { \
        __SS_EITHER(a = [](double x, double y) { return onHost; }(a, b), \
            opcode __SS_PTX " %0, %1, %2;" : "=h"(a.__bits) : "h"(a.__bits), "h"(b.__bits)); \
        return a; \
    } \
    __SS_ANYWHERE __SS_TWO name##2(__SS_TWO a, __SS_TWO b) { \
        unsigned word; \
        __SS_EITHER(return __SS_TWO(name(a.x, b.x), name(a.y, b.y)), \
            opcode __SS_PTX "x2 %0, %1, %2;" : "=r"(word) : "r"(__SS_WORD(a)), "r"(__SS_WORD(b))); \
        return __builtin_bit_cast(__SS_TWO, word); \
    }
__SS_HALF_INSTRUCTION(__hadd, "add.", x + y) __SS_HALF_INSTRUCTION(__hsub, "sub.", x - y)
__SS_HALF_INSTRUCTION(__hmul, "mul.", x * y)
__SS_HALF_INSTRUCTION(__hmin, "min.", __builtin_fmin(x, y))
__SS_HALF_INSTRUCTION(__hmax, "max.", __builtin_fmax(x, y))

__SS_DEVICE __SS_ONE __hfma(__SS_ONE a, __SS_ONE b, __SS_ONE c) {
    asm("fma.rn." __SS_PTX " %0, %1, %2, %3;"
        : "=h"(a.__bits) : "h"(a.__bits), "h"(b.__bits), "h"(c.__bits));
    return a;
}
__SS_DEVICE __SS_TWO __hfma2(__SS_TWO a, __SS_TWO b, __SS_TWO c) {
    unsigned word;
    asm("fma.rn." __SS_PTX "x2 %0, %1, %2, %3;"
        : "=r"(word) : "r"(__SS_WORD(a)), "r"(__SS_WORD(b)), "r"(__SS_WORD(c)));
    return __builtin_bit_cast(__SS_TWO, word);
}

// These define a function of scalars together with the one that applies it to both halves.
#define __SS_HALF_UNARY(one, two, ...) \
    __SS_ANYWHERE __SS_ONE one(__SS_ONE a) { return __VA_ARGS__; } \
    __SS_ANYWHERE __SS_TWO two(__SS_TWO a) { return {one(a.x), one(a.y)}; }
#define __SS_HALF_BINARY(one, two, ...) \
    __SS_ANYWHERE __SS_ONE one(__SS_ONE a, __SS_ONE b) { return __VA_ARGS__; } \
    __SS_ANYWHERE __SS_TWO two(__SS_TWO a, __SS_TWO b) { return {one(a.x, b.x), one(a.y, b.y)}; }
#define __SS_HALF_TERNARY(one, two, ...) \
    __SS_DEVICE __SS_ONE one(__SS_ONE a, __SS_ONE b, __SS_ONE c) { return __VA_ARGS__; } \
    __SS_DEVICE __SS_TWO two(__SS_TWO a, __SS_TWO b, __SS_TWO c) { \
        return {one(a.x, b.x, c.x), one(a.y, b.y, c.y)}; \
    }
__SS_HALF_UNARY(__hneg, __hneg2, __SS_NAME(__ushort_as_, )(a.__bits ^ 0x8000))
__SS_HALF_UNARY(__habs, __habs2, __SS_NAME(__ushort_as_, )(a.__bits & 0x7fff))
__SS_HALF_BINARY(__hdiv, __h2div, (float)a / (float)b)
__SS_HALF_TERNARY(__hfma_sat, __hfma2_sat, __saturatef(__hfma(a, b, c)))
__SS_HALF_TERNARY(__hfma_relu, __hfma2_relu, __hmax(__hfma(a, b, c), __SS_ONE()))

#define __SS_HALF_VARIANTS(name) \
    __SS_HALF_BINARY(name##_sat, name##2_sat, __saturatef(name(a, b))) \
    __SS_HALF_BINARY(name##_rn, name##2_rn, name(a, b))
__SS_HALF_VARIANTS(__hadd) __SS_HALF_VARIANTS(__hsub) __SS_HALF_VARIANTS(__hmul)

#define __SS_HALF_MATH(name) __SS_HALF_UNARY(h##name, h2##name, name##f(a))
__SS_HALF_MATH(ceil) __SS_HALF_MATH(cos) __SS_HALF_MATH(exp) __SS_HALF_MATH(exp10)
__SS_HALF_MATH(exp2) __SS_HALF_MATH(floor) __SS_HALF_MATH(log) __SS_HALF_MATH(log10)
__SS_HALF_MATH(log2) __SS_HALF_MATH(rint) __SS_HALF_MATH(rsqrt) __SS_HALF_MATH(sin)
__SS_HALF_MATH(sqrt) __SS_HALF_MATH(tanh) __SS_HALF_MATH(trunc)
__SS_HALF_UNARY(hrcp, h2rcp, 1 / (float)a)

// A comparison of pairs gives ones and zeros, a mask, or whether it holds for both halves.
#define __SS_HALF_TEST(name, ...) \
    __SS_ANYWHERE bool __h##name(__SS_ONE left, __SS_ONE right) { \
        float a = left, b = right; \
        return __VA_ARGS__; \
    } \
    __SS_ANYWHERE __SS_TWO __h##name##2(__SS_TWO a, __SS_TWO b) { \
        return {(float)__h##name(a.x, b.x), (float)__h##name(a.y, b.y)}; \
    } \
    __SS_ANYWHERE unsigned __h##name##2_mask(__SS_TWO a, __SS_TWO b) { \
        return __h##name(a.x, b.x) * 0xffffu | __h##name(a.y, b.y) * 0xffff0000u; \
    } \
    __SS_ANYWHERE bool __hb##name##2(__SS_TWO a, __SS_TWO b) { \
        return __h##name(a.x, b.x) && __h##name(a.y, b.y); \
    }
__SS_HALF_TEST(eq, a == b) __SS_HALF_TEST(ne, a < b || a > b)
__SS_HALF_TEST(equ, !(a < b || a > b)) __SS_HALF_TEST(neu, a != b)
__SS_HALF_TEST(lt, a < b) __SS_HALF_TEST(le, a <= b)
__SS_HALF_TEST(gt, a > b) __SS_HALF_TEST(ge, a >= b)
__SS_HALF_TEST(ltu, !(a >= b)) __SS_HALF_TEST(leu, !(a > b))
__SS_HALF_TEST(gtu, !(a <= b)) __SS_HALF_TEST(geu, !(a < b))
__SS_ANYWHERE bool __hisnan(__SS_ONE a) { return __hneu(a, a); }
__SS_ANYWHERE __SS_TWO __hisnan2(__SS_TWO a) { return __hneu2(a, a); }
__SS_ANYWHERE int __hisinf(__SS_ONE a) { return !isinf((float)a) ? 0 : (float)a < 0 ? -1 : 1; }
__SS_HALF_BINARY(__hmin_nan, __hmin2_nan, __hisnan(a) ? a : __hisnan(b) ? b : __hmin(a, b))
__SS_HALF_BINARY(__hmax_nan, __hmax2_nan, __hisnan(a) ? a : __hisnan(b) ? b : __hmax(a, b))

#define __SS_HALF_OPERATOR(Type, symbol, function) \
    __SS_ANYWHERE Type operator symbol(Type a, Type b) { return function(a, b); } \
    __SS_ANYWHERE Type& operator symbol##=(Type& a, Type b) { return a = function(a, b); }
#define __SS_HALF_STEP(Type, symbol, function, ...) \
    __SS_ANYWHERE Type& operator symbol(Type& a) { return a = function(a, __VA_ARGS__); } \
    __SS_ANYWHERE Type operator symbol(Type& a, int) { \
        Type old = a; \
        symbol a; \
        return old; \
    }
#define __SS_HALF_OPERATORS(Type, two, divide, ...) \
    __SS_HALF_OPERATOR(Type, +, __hadd##two) __SS_HALF_OPERATOR(Type, -, __hsub##two) \
    __SS_HALF_OPERATOR(Type, *, __hmul##two) __SS_HALF_OPERATOR(Type, /, divide) \
    __SS_HALF_STEP(Type, ++, __hadd##two, __VA_ARGS__) \
    __SS_HALF_STEP(Type, --, __hsub##two, __VA_ARGS__) \
    __SS_ANYWHERE Type operator+(Type a) { return a; } \
    __SS_ANYWHERE Type operator-(Type a) { return __hneg##two(a); }
__SS_HALF_OPERATORS(__SS_ONE, , __hdiv, __SS_ONE(1.0f))
__SS_HALF_OPERATORS(__SS_TWO, 2, __h2div, __SS_TWO(1.0f, 1.0f))

#define __SS_HALF_RELATION(symbol, name) \
    __SS_ANYWHERE bool operator symbol(__SS_ONE a, __SS_ONE b) { return __h##name(a, b); } \
    __SS_ANYWHERE bool operator symbol(__SS_TWO a, __SS_TWO b) { return __hb##name##2(a, b); }
__SS_HALF_RELATION(==, eq) __SS_HALF_RELATION(!=, neu) __SS_HALF_RELATION(<, lt)
__SS_HALF_RELATION(<=, le) __SS_HALF_RELATION(>, gt) __SS_HALF_RELATION(>=, ge)

#define __SS_HALF_SHUFFLE(name, Lane) \
    __SS_DEVICE __SS_ONE name(unsigned mask, __SS_ONE a, Lane lane, int width = 32) { \
        return __SS_NAME(__ushort_as_, )(name(mask, a.__bits, lane, width)); \
    } \
    __SS_DEVICE __SS_TWO name(unsigned mask, __SS_TWO a, Lane lane, int width = 32) { \
        return __builtin_bit_cast(__SS_TWO, name(mask, __SS_WORD(a), lane, width)); \
    }
__SS_HALF_SHUFFLE(__shfl_sync, int) __SS_HALF_SHUFFLE(__shfl_xor_sync, int)
__SS_HALF_SHUFFLE(__shfl_up_sync, unsigned) __SS_HALF_SHUFFLE(__shfl_down_sync, unsigned)

__SS_YIELDING __SS_DEVICE __SS_ONE atomicAdd(__SS_ONE* address, __SS_ONE a) {
    asm volatile("atom.add.noftz." __SS_PTX " %0, [%1], %2;"
        : "=h"(a.__bits) : "l"(address), "h"(a.__bits) : "memory");
    return a;
}
__SS_YIELDING __SS_DEVICE __SS_TWO atomicAdd(__SS_TWO* address, __SS_TWO a) {
    unsigned word;
    asm volatile("atom.add.noftz." __SS_PTX "x2 %0, [%1], %2;"
        : "=r"(word) : "l"(address), "r"(__SS_WORD(a)) : "memory");
    return __builtin_bit_cast(__SS_TWO, word);
}

#endif

#undef __SS_FRACTION
#undef __SS_ONE
#undef __SS_TWO
#undef __SS_NAME
#undef __SS_BROADCAST
#undef __SS_PTX
