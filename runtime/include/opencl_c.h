// These are the built-in functions of OpenCL C 1.2.
//
// Every line that starts with DEFINE_ is dropped unless the kernel uses the name that comes first
// in it. Such a line must therefore stay one line, and may depend only on the macros above.
// Overloads that mix vectors with scalars are absent because Clang widens the scalar by itself.

#define __SS_FUNCTION static inline __attribute__((overloadable, always_inline, nodebug))

// These call a macro once for each width, type or address space. A scalar's width is empty.
#define __SS_VECTORS(each, ...) \
    each(2, __VA_ARGS__) each(3, __VA_ARGS__) each(4, __VA_ARGS__) each(8, __VA_ARGS__) \
    each(16, __VA_ARGS__)
#define __SS_WIDTHS(each, ...) each(, __VA_ARGS__) __SS_VECTORS(each, __VA_ARGS__)
// Each type comes with the signed and the unsigned integer of its size.
#define __SS_FLOAT(each, ...) each(float, int, uint, __VA_ARGS__)
#define __SS_REALS(each, ...) __SS_FLOAT(each, __VA_ARGS__) each(double, long, ulong, __VA_ARGS__)
#define __SS_WORDS(each, ...) each(int, int, uint, __VA_ARGS__) each(uint, int, uint, __VA_ARGS__)
#define __SS_LONGS(each, ...) \
    each(long, long, ulong, __VA_ARGS__) each(ulong, long, ulong, __VA_ARGS__)
#define __SS_INTEGERS(each, ...) \
    each(char, char, uchar, __VA_ARGS__) each(uchar, char, uchar, __VA_ARGS__) \
    each(short, short, ushort, __VA_ARGS__) each(ushort, short, ushort, __VA_ARGS__) \
    __SS_WORDS(each, __VA_ARGS__) __SS_LONGS(each, __VA_ARGS__)
#define __SS_NUMBERS(each, ...) __SS_INTEGERS(each, __VA_ARGS__) __SS_REALS(each, __VA_ARGS__)
#define __SS_WRITABLE(each, ...) \
    each(__global, __VA_ARGS__) each(__local, __VA_ARGS__) each(__private, __VA_ARGS__)
#define __SS_READABLE(each, ...) __SS_WRITABLE(each, __VA_ARGS__) each(__constant, __VA_ARGS__)

#define __SS_EACH(width) \
    __attribute__((opencl_unroll_hint)) for (int i = 0; i < (width + 0 ?: 1); ++i)
#define __SS_AT(Element, value) ((Element*)&value)[i]

#define __SS_IS_REAL(Type) ((Type)0.5f != 0)
#define __SS_IS_SIGNED(Type) ((Type)-1 < 0)
#define __SS_BITS(Type) (8 * (int)sizeof(Type))
#define __SS_MAX(Type) (~0UL >> (64 - __SS_BITS(Type) + __SS_IS_SIGNED(Type)))
#define __SS_MIN(Type) (__SS_IS_SIGNED(Type) ? (long)~__SS_MAX(Type) : 0)

// An element-wise function is an expression in the scalars a, b and c, whose type is Type.
#define __SS_MAP1(n, name, Result, A) \
    __SS_FUNCTION Result##n name(A##n a) { \
        Result##n result; \
        __SS_EACH(n) result[i] = name(a[i]); \
        return result; \
    }
#define __SS_MAP2(n, name, Result, A, B) \
    __SS_FUNCTION Result##n name(A##n a, B##n b) { \
        Result##n result; \
        __SS_EACH(n) result[i] = name(a[i], b[i]); \
        return result; \
    }
#define __SS_MAP3(n, name, A) \
    __SS_FUNCTION A##n name(A##n a, A##n b, A##n c) { \
        A##n result; \
        __SS_EACH(n) result[i] = name(a[i], b[i], c[i]); \
        return result; \
    }
#define __SS_BODY(A, U, ...) \
    { \
        typedef A Type; \
        typedef U Unsigned; \
        return __VA_ARGS__; \
    }
#define __SS_FUNCTION1(name, Result, A, U, ...) \
    __SS_FUNCTION Result name(A a) __SS_BODY(A, U, __VA_ARGS__) \
    __SS_VECTORS(__SS_MAP1, name, Result, A)
#define __SS_FUNCTION2(name, Result, A, B, U, ...) \
    __SS_FUNCTION Result name(A a, B b) __SS_BODY(A, U, __VA_ARGS__) \
    __SS_VECTORS(__SS_MAP2, name, Result, A, B)
#define __SS_UNARY(A, S, U, name, ...) __SS_FUNCTION1(name, A, A, U, __VA_ARGS__)
#define __SS_BINARY(A, S, U, name, ...) __SS_FUNCTION2(name, A, A, A, U, __VA_ARGS__)
#define __SS_TERNARY(A, S, U, name, ...) \
    __SS_FUNCTION A name(A a, A b, A c) __SS_BODY(A, U, __VA_ARGS__) \
    __SS_VECTORS(__SS_MAP3, name, A)
#define __SS_UNSIGNED1(A, S, U, name, ...) __SS_FUNCTION1(name, U, A, U, __VA_ARGS__)
#define __SS_UNSIGNED2(A, S, U, name, ...) __SS_FUNCTION2(name, U, A, A, U, __VA_ARGS__)
#define __SS_TO_INT(A, S, U, name, ...) __SS_FUNCTION1(name, int, A, U, __VA_ARGS__)
#define __SS_FROM_BITS(A, S, U, name, ...) __SS_FUNCTION1(name, A, U, U, __VA_ARGS__)
#define __SS_WITH_INT(A, S, U, name, ...) __SS_FUNCTION2(name, A, A, int, U, __VA_ARGS__)
#define DEFINE_MAP(name, types, shape, ...) __SS_##types(__SS_##shape, name, __VA_ARGS__)
#define DEFINE_UPSAMPLE(name, Result, High, Low) \
    __SS_FUNCTION2(name, Result, High, Low, Low, (ulong)a << __SS_BITS(Low) | b)

// What PTX has no instruction for becomes the pseudo-instruction math.NAME.
#define __SS_PTX1(opcode, x) \
    ({ \
        Type __value = x; \
        if (sizeof(Type) == 4) \
            __asm__(opcode ".f32 %0, %1;" : "=f"(__value) : "f"(__value)); \
        else \
            __asm__(opcode ".f64 %0, %1;" : "=d"(__value) : "d"(__value)); \
        __value; \
    })
#define __SS_MATH1(name, x) __SS_PTX1("math." #name, x)
#define __SS_MATH2(name, x, y) \
    ({ \
        Type __x = x, __y = y; \
        if (sizeof(Type) == 4) \
            __asm__("math." #name ".f32 %0, %1, %2;" : "=f"(__x) : "f"(__x), "f"(__y)); \
        else \
            __asm__("math." #name ".f64 %0, %1, %2;" : "=d"(__x) : "d"(__x), "d"(__y)); \
        __x; \
    })
#define DEFINE_MATH1(name) __SS_REALS(__SS_UNARY, name, __SS_MATH1(name, a))
#define DEFINE_MATH2(name) __SS_REALS(__SS_BINARY, name, __SS_MATH2(name, a, b))
#define __SS_OP(name, ...) __builtin_elementwise_##name(__VA_ARGS__)
#define __SS_ABS(x) __SS_OP(abs, x)
#define __SS_CLAMP(x, low, high) __SS_OP(min, __SS_OP(max, x, low), high)

// These expressions are too long for the lines that use them.
#define __SS_MUL_HI \
    (sizeof(Type) < 8 ? (Type)((ulong)a * (ulong)b >> __SS_BITS(Type) % 64) \
        : __SS_IS_SIGNED(Type) ? (Type)__nvvm_mulhi_ll(a, b) : (Type)__nvvm_mulhi_ull(a, b))
#define __SS_MUL24 (__SS_IS_SIGNED(Type) ? __nvvm_mul24_i(a, b) : __nvvm_mul24_ui(a, b))
#define __SS_SATURATED(operation, isLow) \
    ({ \
        Type result; \
        __builtin_##operation##_overflow(a, b, &result) \
            ? (isLow ? (Type)__SS_MIN(Type) : (Type)__SS_MAX(Type)) : result; \
    })
// The exact sum is kept in two halves, and fits if the upper half only extends the lower one.
#define __SS_MAD_SAT \
    ({ \
        Unsigned low = (ulong)a * (ulong)b + (ulong)c; \
        Type high = __SS_MUL_HI + (low < (Unsigned)c) - (c < 0); \
        high == ((Type)low < 0 ? (Type)-1 : 0) ? (Type)low \
            : high < 0 ? (Type)__SS_MIN(Type) : (Type)__SS_MAX(Type); \
    })
#define __SS_ROTATE \
    (Unsigned)a << (b & (__SS_BITS(Type) - 1)) | (Unsigned)a >> (-b & (__SS_BITS(Type) - 1))
#define __SS_MAGNITUDE(order, tie) \
    __SS_ABS(a) order __SS_ABS(b) ? a : __SS_ABS(b) order __SS_ABS(a) ? b : __SS_OP(tie, a, b)
#define __SS_NEXT_AFTER \
    !(a < b || a > b) ? (a == b ? b : a + b) \
        : a == 0 ? __SS_OP(copysign, __builtin_astype((Unsigned)1, Type), b) \
        : __builtin_astype(__builtin_astype(a, Unsigned) + ((a < b) == (a > 0) ? 1 : -1), Type)
#define __SS_ROOT \
    a < 0 && !(b & 1) ? NAN \
        : __SS_OP(copysign, __SS_MATH2(pow, __SS_ABS(a), (Type)1 / b), b & 1 ? a : 1)
#define __SS_ILOGB \
    a == 0 ? FP_ILOGB0 : __SS_ABS(a) < INFINITY ? (int)__SS_MATH1(logb, a) : INT_MAX
#define __SS_SMOOTHSTEP \
    ({ \
        Type t = __SS_CLAMP((c - a) / (b - a), (Type)0, (Type)1); \
        t * t * (3 - 2 * t); \
    })

// These functions give a second result through the pointer out.
#define __SS_OUT_WIDTH(n, space, name, A, Out, second, ...) \
    __SS_FUNCTION A##n name(A##n x, space Out##n* out) { \
        typedef A Type; \
        Out##n extra; \
        __SS_EACH(n) { \
            A a = __SS_AT(A, x); \
            Out b = __SS_AT(Out, extra) = second; \
            __SS_AT(A, x) = __VA_ARGS__; \
        } \
        *out = extra; \
        return x; \
    }
#define __SS_OUT_SPACE(space, ...) __SS_WIDTHS(__SS_OUT_WIDTH, space, __VA_ARGS__)
#define __SS_OUT_REAL(A, S, U, name, ...) __SS_WRITABLE(__SS_OUT_SPACE, name, A, A, __VA_ARGS__)
#define __SS_OUT_INT(A, S, U, name, ...) __SS_WRITABLE(__SS_OUT_SPACE, name, A, int, __VA_ARGS__)
#define __SS_FRACTION (__SS_ABS(a) == INFINITY ? 0 : a - b)
#define __SS_BELOW_ONE (Type)(sizeof(Type) == 4 ? 0x1.fffffep-1 : 0x1.fffffffffffffp-1)
#define __SS_FRACT a != a ? a : __SS_OP(min, __SS_FRACTION, __SS_BELOW_ONE)
#define __SS_EXPONENT a != 0 && __SS_ABS(a) < INFINITY ? (int)__SS_MATH1(logb, a) + 1 : 0
#define __SS_GAMMA_SIGN a < 0 && __SS_MATH1(sinpi, a) < 0 ? -1 : 1
#define __SS_REMQUO_WIDTH(n, space, name, A) \
    __SS_FUNCTION A##n name(A##n x, A##n y, space int##n* out) { \
        typedef A Type; \
        int##n quotient; \
        __SS_EACH(n) { \
            A a = __SS_AT(A, x), b = __SS_AT(A, y); \
            A rest = __SS_AT(A, x) = __SS_MATH2(remainder, a, b); \
            A times = __SS_OP(rint, (__SS_MATH2(fmod, a, 128 * b) - rest) / b); \
            __SS_AT(int, quotient) = rest == rest ? (int)times % 128 : 0; \
        } \
        *out = quotient; \
        return x; \
    }
#define __SS_REMQUO_SPACE(space, ...) __SS_WIDTHS(__SS_REMQUO_WIDTH, space, __VA_ARGS__)
#define __SS_REMQUO(A, S, U, name, ...) __SS_WRITABLE(__SS_REMQUO_SPACE, name, A)

// A comparison of whole vectors already gives what the relational functions must return.
#define __SS_TEST_WIDTH(n, A, S, name, parameters, ...) \
    __SS_FUNCTION __typeof__((A##n)0 == (A##n)0) name parameters(A##n) { \
        typedef A Type; \
        typedef S##n Signed; \
        return __VA_ARGS__; \
    }
#define __SS_A(Whole) (Whole a)
#define __SS_AB(Whole) (Whole a, Whole b)
#define __SS_TEST1(A, S, U, name, ...) __SS_WIDTHS(__SS_TEST_WIDTH, A, S, name, __SS_A, __VA_ARGS__)
#define __SS_TEST2(A, S, U, name, ...) \
    __SS_WIDTHS(__SS_TEST_WIDTH, A, S, name, __SS_AB, __VA_ARGS__)
#define __SS_SMALLEST (Type)(sizeof(Type) == 4 ? FLT_MIN : DBL_MIN)
#define __SS_SIGNS_WIDTH(n, A, name, start, combine) \
    __SS_FUNCTION int name(A##n a) { \
        A bits = start; \
        __SS_EACH(n) bits combine __SS_AT(A, a); \
        return bits < 0; \
    }
#define __SS_SIGNS(A, S, U, ...) __SS_WIDTHS(__SS_SIGNS_WIDTH, A, __VA_ARGS__)
#define __SS_SELECT_WIDTH(n, A, Choice, name) \
    __SS_FUNCTION A##n name(A##n a, A##n b, Choice##n c) { return c ? b : a; }
#define __SS_SELECT(A, S, U, name, ...) \
    __SS_WIDTHS(__SS_SELECT_WIDTH, A, S, name) __SS_WIDTHS(__SS_SELECT_WIDTH, A, U, name)
#define __SS_RAW(x) __builtin_astype(x, Unsigned)
#define __SS_BITSELECT \
    __builtin_astype((Unsigned)(__SS_RAW(a) & ~__SS_RAW(c) | __SS_RAW(b) & __SS_RAW(c)), Type)

#define __SS_SHUFFLE_WIDTHS(from, to, A, U, name) \
    __SS_FUNCTION A##to name(A##from a, U##to mask) { \
        A##to result; \
        __SS_EACH(to) result[i] = a[mask[i] % from]; \
        return result; \
    }
#define __SS_SHUFFLE2_WIDTHS(from, to, A, U, name) \
    __SS_FUNCTION A##to name(A##from a, A##from b, U##to mask) { \
        A##to result; \
        __SS_EACH(to) result[i] = mask[i] & from ? b[mask[i] % from] : a[mask[i] % from]; \
        return result; \
    }
#define __SS_SHUFFLE_TO(each, ...) \
    each(2, __VA_ARGS__) each(4, __VA_ARGS__) each(8, __VA_ARGS__) each(16, __VA_ARGS__)
#define __SS_SHUFFLE(A, S, U, name, each) \
    __SS_SHUFFLE_TO(each, 2, A, U, name) __SS_SHUFFLE_TO(each, 4, A, U, name) \
    __SS_SHUFFLE_TO(each, 8, A, U, name) __SS_SHUFFLE_TO(each, 16, A, U, name)

// A geometric function is an expression in the vector d and the sum of the products of d and e.
#define __SS_GEOMETRIC_WIDTH(n, A, Result, name, parameters, first, second, ...) \
    __SS_FUNCTION Result name parameters(A##n) { \
        typedef A Type; \
        A##n d = first, e = second; \
        A sum = *(A*)&d * *(A*)&e; \
        __SS_EACH(n) if (i > 0) sum += __SS_AT(A, d) * __SS_AT(A, e); \
        return __VA_ARGS__; \
    }
#define __SS_MEASURE(A, S, U, ...) \
    __SS_GEOMETRIC_WIDTH(, A, A, __VA_ARGS__) __SS_GEOMETRIC_WIDTH(2, A, A, __VA_ARGS__) \
    __SS_GEOMETRIC_WIDTH(3, A, A, __VA_ARGS__) __SS_GEOMETRIC_WIDTH(4, A, A, __VA_ARGS__)
#define __SS_DIRECTION(A, S, U, ...) \
    __SS_GEOMETRIC_WIDTH(, A, A, __VA_ARGS__) __SS_GEOMETRIC_WIDTH(2, A, A##2, __VA_ARGS__) \
    __SS_GEOMETRIC_WIDTH(3, A, A##3, __VA_ARGS__) __SS_GEOMETRIC_WIDTH(4, A, A##4, __VA_ARGS__)
#define __SS_UNIT sum == 0 ? d : d * __SS_PTX1("rsqrt.approx", sum)
#define __SS_CROSS(A, S, U, name, ...) \
    __SS_FUNCTION A##3 name(A##3 a, A##3 b) { return a.yzx * b.zxy - a.zxy * b.yzx; } \
    __SS_FUNCTION A##4 name(A##4 a, A##4 b) { return (A##4)(name(a.xyz, b.xyz), (A)0); }

// The address need only be aligned for one element, so each element is an access of its own.
#define __SS_LOAD_SPACE(space, name, n, stride, A, Stored, convert) \
    __SS_FUNCTION A##n name(size_t offset, const space Stored* address) { \
        A##n result; \
        __SS_EACH(n) __SS_AT(A, result) = convert(space, address + offset * stride + i); \
        return result; \
    }
#define __SS_STORE_SPACE(space, name, n, stride, A, Stored, convert, mode) \
    __SS_FUNCTION void name(A##n value, size_t offset, space Stored* address) { \
        __SS_EACH(n) convert(space, address + offset * stride + i, __SS_AT(A, value), mode); \
    }
#define __SS_GET(space, place) *(place)
#define __SS_PUT(space, place, value, mode) *(place) = value
#define __SS_GET_HALF(space, place) \
    ({ \
        float wide; \
        __asm__("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(*(const space ushort*)(place))); \
        wide; \
    })
#define __SS_PUT_HALF(space, place, value, mode) \
    ({ \
        ushort bits; \
        if (sizeof(value) == 4) \
            __asm__("cvt." #mode ".f16.f32 %0, %1;" : "=h"(bits) : "f"((float)value)); \
        else \
            __asm__("cvt." #mode ".f16.f64 %0, %1;" : "=h"(bits) : "d"((double)value)); \
        *(space ushort*)(place) = bits; \
    })
#define __SS_LOAD(A, S, U, name, n) __SS_READABLE(__SS_LOAD_SPACE, name, n, n, A, A, __SS_GET)
#define __SS_STORE(A, S, U, name, n) __SS_WRITABLE(__SS_STORE_SPACE, name, n, n, A, A, __SS_PUT, )
#define __SS_STORE_HALF(A, S, U, name, n, stride, mode) \
    __SS_WRITABLE(__SS_STORE_SPACE, name, n, stride, A, half, __SS_PUT_HALF, mode)
#define DEFINE_LOAD_HALF(name, n, stride) \
    __SS_READABLE(__SS_LOAD_SPACE, name, n, stride, float, half, __SS_GET_HALF)
#define DEFINE_STORE_HALF(name, ...) __SS_REALS(__SS_STORE_HALF, name, __VA_ARGS__)

#define __SS_ATOMIC_SPACE(space, A, name, parameters, ...) \
    __SS_FUNCTION A name(volatile space A* address parameters(A)) { return __VA_ARGS__; }
#define __SS_ATOMIC(A, S, U, ...) \
    __SS_ATOMIC_SPACE(__global, A, __VA_ARGS__) __SS_ATOMIC_SPACE(__local, A, __VA_ARGS__)
#define __SS_NO_VALUE(A)
#define __SS_VALUE(A) , A a
#define __SS_VALUES(A) , A a, A b
#define __SS_ATOMICS(...) __SS_WORDS(__SS_ATOMIC, __VA_ARGS__) __SS_LONGS(__SS_ATOMIC, __VA_ARGS__)
#define DEFINE_ATOMIC(name, builtin, value) \
    __SS_ATOMICS(name, __SS_VALUE, __atomic_##builtin(address, value, __ATOMIC_RELAXED))
#define DEFINE_ATOMIC_STEP(name, step) \
    __SS_ATOMICS(name, __SS_NO_VALUE, __atomic_fetch_add(address, step, __ATOMIC_RELAXED))
#define DEFINE_ATOMIC_COMPARE(name) \
    __SS_ATOMICS(name, __SS_VALUES, __sync_val_compare_and_swap(address, a, b))
#define __SS_EXCHANGE_FLOAT(space, name) \
    __SS_ATOMIC_SPACE(space, float, name, __SS_VALUE, \
        as_float(__atomic_exchange_n((volatile space int*)address, as_int(a), __ATOMIC_RELAXED)))
#define DEFINE_ATOMIC_FLOAT(name) \
    __SS_EXCHANGE_FLOAT(__global, name) __SS_EXCHANGE_FLOAT(__local, name)

#define __SS_REGISTER(name, axis) (uint)__nvvm_read_ptx_sreg_##name##_##axis()
#define __SS_AXIS(name, beyond) \
    (size_t)(d == 0 ? __SS_REGISTER(name, x) : d == 1 ? __SS_REGISTER(name, y) \
        : d == 2 ? __SS_REGISTER(name, z) : beyond)
#define __SS_SPANS(axis) (__SS_REGISTER(ntid, axis) > 1 || __SS_REGISTER(nctaid, axis) > 1)
#define DEFINE_WORK_ITEM(name, ...) __SS_FUNCTION size_t name(uint d) { return __VA_ARGS__; }
#define DEFINE_WORK_DIM(name) \
    __SS_FUNCTION uint name(void) { return __SS_SPANS(z) ? 3 : __SS_SPANS(y) ? 2 : 1; }

// The simulator needs the flags, because a barrier orders only the memory that they name.
#define __SS_BARRIER(flags) __asm__ volatile("bar.opencl %0;" ::"r"(flags) : "memory")
#define DEFINE_BARRIER(name) \
    __SS_FUNCTION __attribute__((convergent)) void name(cl_mem_fence_flags flags) { \
        __SS_BARRIER(flags); \
    }
#define DEFINE_FENCE(name) \
    __SS_FUNCTION void name(cl_mem_fence_flags flags) { __nvvm_membar_gl(); }

// A copy to local memory arrives only when it is waited for, if PTX can copy such elements.
#define __SS_COPY_ASYNC(bytes) \
    if (sizeof(*to) == bytes) \
        __asm__ volatile("cp.async.ca.shared.global [%0], [%1], " #bytes ";" \
            ::"r"((uint)(size_t)(to + i)), "l"((size_t)source) : "memory"); \
    else
#define __SS_COPY_TO__local(toStride) \
    __SS_COPY_ASYNC(4) __SS_COPY_ASYNC(8) __SS_COPY_ASYNC(16) to[i] = *source
#define __SS_COPY_TO__global(toStride) to[i * toStride] = *source
// The work-items' shares go in reverse, or an element would be copied by the one that wrote it,
// and hide a race.
#define __SS_COPY_SPACES(Whole, To, From, name, parameters, toStride, fromStride) \
    __SS_FUNCTION event_t name(To Whole* to, const From Whole* from, size_t count \
            parameters(size_t), event_t event) { \
        uint width = __SS_REGISTER(ntid, x), height = __SS_REGISTER(ntid, y); \
        uint row = __SS_REGISTER(tid, z) * height + __SS_REGISTER(tid, y); \
        uint step = width * height * __SS_REGISTER(ntid, z); \
        for (size_t i = step - 1 - row * width - __SS_REGISTER(tid, x); i < count; i += step) { \
            const From Whole* source = from + i * fromStride; \
            __SS_COPY_TO##To(toStride); \
        } \
        return event; \
    }
#define __SS_COPY_WIDTH(n, A, name, stride, parameters) \
    __SS_COPY_SPACES(A##n, __local, __global, name, parameters, 1, stride) \
    __SS_COPY_SPACES(A##n, __global, __local, name, parameters, stride, 1)
#define __SS_COPY(A, S, U, ...) __SS_WIDTHS(__SS_COPY_WIDTH, A, __VA_ARGS__)
#define DEFINE_WAIT(name) \
    __SS_FUNCTION __attribute__((convergent)) void name(int count, event_t* events) { \
        __asm__ volatile("cp.async.wait_all;" ::: "memory"); \
        __SS_BARRIER(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); \
    }
#define DEFINE_PREFETCH(name) __SS_FUNCTION void name(const __global void* address, size_t count) {}

// A line CONVERT(name, type, width, saturates, rounding) is appended for each conversion in use.
#define __SS_WHOLE_default_ trunc
#define __SS_WHOLE_rte rint
#define __SS_WHOLE_rtz trunc
#define __SS_WHOLE_rtp ceil
#define __SS_WHOLE_rtn floor
#define __SS_MODE_default_ "rn"
#define __SS_MODE_rte "rn"
#define __SS_MODE_rtz "rz"
#define __SS_MODE_rtp "rp"
#define __SS_MODE_rtn "rm"
#define __SS_ROUND_TO(To, mode, source, operand) \
    if (sizeof(To) == 4) \
        __asm__("cvt." mode ".f32." source " %0, %1;" : "=f"(b) : operand); \
    else \
        __asm__("cvt." mode ".f64." source " %0, %1;" : "=d"(b) : operand)
#define __SS_FROM_INTEGER(A, To, saturates, whole, mode) \
    if (__SS_IS_REAL(To) && mode[1] != 'n' && __SS_IS_SIGNED(A)) { \
        __SS_ROUND_TO(To, mode, "s64", "l"((long)a)); \
    } else if (__SS_IS_REAL(To) && mode[1] != 'n') { \
        __SS_ROUND_TO(To, mode, "u64", "l"((ulong)a)); \
    } else if (saturates && a < 0) { \
        b = (long)a < __SS_MIN(To) ? __SS_MIN(To) : (long)a; \
    } else { \
        b = saturates && (ulong)a > __SS_MAX(To) ? (To)__SS_MAX(To) : (To)a; \
    }
#define __SS_FROM_REAL(A, To, saturates, whole, mode) \
    if (__SS_IS_REAL(To) && sizeof(To) < sizeof(A)) { \
        __SS_ROUND_TO(To, mode, "f64", "d"((double)a)); \
    } else if (__SS_IS_REAL(To)) { \
        b = a; \
    } else { \
        a = __SS_OP(whole, a); \
        b = !saturates ? (To)a : a != a ? (To)0 : a <= (A)__SS_MIN(To) ? (To)__SS_MIN(To) \
            : a >= (A)__SS_MAX(To) ? (To)__SS_MAX(To) : (To)a; \
    }
#define __SS_CONVERT(A, S, U, element, name, To, n, ...) \
    __SS_FUNCTION To##n name(A##n value) { \
        To##n result; \
        __SS_EACH(n) { \
            A a = __SS_AT(A, value); \
            To b; \
            element(A, To, __VA_ARGS__) \
            __SS_AT(To, result) = b; \
        } \
        return result; \
    }
#define __SS_CONVERSIONS(...) \
    __SS_INTEGERS(__SS_CONVERT, __SS_FROM_INTEGER, __VA_ARGS__) \
    __SS_REALS(__SS_CONVERT, __SS_FROM_REAL, __VA_ARGS__)
#define CONVERT(name, type, width, saturates, rounding) \
    __SS_CONVERSIONS(name, type, width, saturates, __SS_WHOLE_##rounding, __SS_MODE_##rounding)

// Clang would pass a string as an offset into constant memory, so the format and each string
// argument become generic addresses first. The call that never runs has the format checked.
int __checked_printf(__constant const char* format, ...) __attribute__((format(printf, 1, 2)));
int __generic_printf(ulong format, ...) __asm__("printf");
__SS_FUNCTION ulong __generic_string(__constant const char* text) {
    ulong address;
    __asm__("cvta.const.u64 %0, %1;" : "=l"(address) : "l"(text));
    return address;
}
#define __SS_IF_STRING(x, string, other) \
    _Generic((x), __constant char*: string, __constant const char*: string, default: other)
#define __SS_PRINTED(x) __SS_IF_STRING(x, __generic_string(__SS_IF_STRING(x, x, "")), x)
// A macro cannot call itself, so each rescan of the list uncovers one more argument.
#define __SS_PARENTHESES ()
#define __SS_PRINT_NEXT() __SS_PRINT_LIST
#define __SS_PRINT_LIST(x, ...) \
    __SS_PRINTED(x) __VA_OPT__(, __SS_PRINT_NEXT __SS_PARENTHESES(__VA_ARGS__))
#define __SS_SCAN(...) __VA_ARGS__
#define __SS_SCAN4(...) __SS_SCAN(__SS_SCAN(__SS_SCAN(__SS_SCAN(__VA_ARGS__))))
#define __SS_SCAN16(...) __SS_SCAN4(__SS_SCAN4(__SS_SCAN4(__SS_SCAN4(__VA_ARGS__))))
#define printf(...) \
    __builtin_choose_expr(0, __checked_printf(__VA_ARGS__), \
        __generic_printf(__SS_SCAN16(__SS_SCAN16(__SS_PRINT_LIST(__VA_ARGS__)))))

// Work-items and their synchronization.
DEFINE_WORK_DIM(get_work_dim)
DEFINE_WORK_ITEM(get_global_id, __SS_AXIS(ctaid, 0) * __SS_AXIS(ntid, 1) + __SS_AXIS(tid, 0))
DEFINE_WORK_ITEM(get_global_size, __SS_AXIS(nctaid, 1) * __SS_AXIS(ntid, 1))
DEFINE_WORK_ITEM(get_global_offset, 0)
DEFINE_WORK_ITEM(get_local_id, __SS_AXIS(tid, 0))
DEFINE_WORK_ITEM(get_local_size, __SS_AXIS(ntid, 1))
DEFINE_WORK_ITEM(get_group_id, __SS_AXIS(ctaid, 0))
DEFINE_WORK_ITEM(get_num_groups, __SS_AXIS(nctaid, 1))
DEFINE_BARRIER(barrier)
DEFINE_BARRIER(work_group_barrier)
DEFINE_FENCE(mem_fence)
DEFINE_FENCE(read_mem_fence)
DEFINE_FENCE(write_mem_fence)
DEFINE_MAP(async_work_group_copy, NUMBERS, COPY, 1, __SS_NO_VALUE)
DEFINE_MAP(async_work_group_strided_copy, NUMBERS, COPY, a, __SS_VALUE)
DEFINE_WAIT(wait_group_events)
DEFINE_PREFETCH(prefetch)

// Integer functions.
DEFINE_MAP(abs, INTEGERS, UNSIGNED1, a < 0 ? -(Unsigned)a : a)
DEFINE_MAP(abs_diff, INTEGERS, UNSIGNED2, a > b ? (Unsigned)a - b : (Unsigned)b - a)
DEFINE_MAP(add_sat, INTEGERS, BINARY, __SS_SATURATED(add, b < 0))
DEFINE_MAP(sub_sat, INTEGERS, BINARY, __SS_SATURATED(sub, b > 0))
DEFINE_MAP(hadd, INTEGERS, BINARY, (a & b) + ((a ^ b) >> 1))
DEFINE_MAP(rhadd, INTEGERS, BINARY, (a | b) - ((a ^ b) >> 1))
DEFINE_MAP(clz, INTEGERS, UNARY, __builtin_clzg((Unsigned)a, __SS_BITS(Type)))
DEFINE_MAP(popcount, INTEGERS, UNARY, __builtin_popcountg((Unsigned)a))
DEFINE_MAP(rotate, INTEGERS, BINARY, __SS_ROTATE)
DEFINE_MAP(mul_hi, INTEGERS, BINARY, __SS_MUL_HI)
DEFINE_MAP(mad_hi, INTEGERS, TERNARY, __SS_MUL_HI + c)
DEFINE_MAP(mad_sat, INTEGERS, TERNARY, __SS_MAD_SAT)
DEFINE_MAP(mul24, WORDS, BINARY, __SS_MUL24)
DEFINE_MAP(mad24, WORDS, TERNARY, __SS_MUL24 + c)
DEFINE_UPSAMPLE(upsample, short, char, uchar)
DEFINE_UPSAMPLE(upsample, ushort, uchar, uchar)
DEFINE_UPSAMPLE(upsample, int, short, ushort)
DEFINE_UPSAMPLE(upsample, uint, ushort, ushort)
DEFINE_UPSAMPLE(upsample, long, int, uint)
DEFINE_UPSAMPLE(upsample, ulong, uint, uint)

// Common and geometric functions.
DEFINE_MAP(min, NUMBERS, BINARY, __SS_OP(min, a, b))
DEFINE_MAP(max, NUMBERS, BINARY, __SS_OP(max, a, b))
DEFINE_MAP(clamp, NUMBERS, TERNARY, __SS_CLAMP(a, b, c))
DEFINE_MAP(degrees, REALS, UNARY, a * (Type)(180 / M_PI))
DEFINE_MAP(radians, REALS, UNARY, a * (Type)(M_PI / 180))
DEFINE_MAP(mix, REALS, TERNARY, a + (b - a) * c)
DEFINE_MAP(step, REALS, BINARY, b < a ? 0 : 1)
DEFINE_MAP(smoothstep, REALS, TERNARY, __SS_SMOOTHSTEP)
DEFINE_MAP(sign, REALS, UNARY, a > 0 ? 1 : a < 0 ? -1 : a == 0 ? a : 0)
DEFINE_MAP(cross, REALS, CROSS, )
DEFINE_MAP(dot, REALS, MEASURE, __SS_AB, a, b, sum)
DEFINE_MAP(length, REALS, MEASURE, __SS_A, a, a, __SS_OP(sqrt, sum))
DEFINE_MAP(distance, REALS, MEASURE, __SS_AB, a - b, d, __SS_OP(sqrt, sum))
DEFINE_MAP(normalize, REALS, DIRECTION, __SS_A, a, a, sum == 0 ? d : d / __SS_OP(sqrt, sum))
DEFINE_MAP(fast_length, FLOAT, MEASURE, __SS_A, a, a, __SS_OP(sqrt, sum))
DEFINE_MAP(fast_distance, FLOAT, MEASURE, __SS_AB, a - b, d, __SS_OP(sqrt, sum))
DEFINE_MAP(fast_normalize, FLOAT, DIRECTION, __SS_A, a, a, __SS_UNIT)

// Relational functions.
DEFINE_MAP(isequal, REALS, TEST2, a == b)
DEFINE_MAP(isnotequal, REALS, TEST2, a != b)
DEFINE_MAP(isgreater, REALS, TEST2, a > b)
DEFINE_MAP(isgreaterequal, REALS, TEST2, a >= b)
DEFINE_MAP(isless, REALS, TEST2, a < b)
DEFINE_MAP(islessequal, REALS, TEST2, a <= b)
DEFINE_MAP(islessgreater, REALS, TEST2, (a < b) | (a > b))
DEFINE_MAP(isordered, REALS, TEST2, (a == a) & (b == b))
DEFINE_MAP(isunordered, REALS, TEST2, (a != a) | (b != b))
DEFINE_MAP(isnan, REALS, TEST1, a != a)
DEFINE_MAP(isinf, REALS, TEST1, __SS_ABS(a) == INFINITY)
DEFINE_MAP(isfinite, REALS, TEST1, __SS_ABS(a) < INFINITY)
DEFINE_MAP(isnormal, REALS, TEST1, (__SS_ABS(a) >= __SS_SMALLEST) & (__SS_ABS(a) < INFINITY))
DEFINE_MAP(signbit, REALS, TEST1, __builtin_astype(a, Signed) < 0)
DEFINE_MAP(any, INTEGERS, SIGNS, 0, |=)
DEFINE_MAP(all, INTEGERS, SIGNS, -1, &=)
DEFINE_MAP(select, NUMBERS, SELECT, )
DEFINE_MAP(bitselect, NUMBERS, TERNARY, __SS_BITSELECT)
DEFINE_MAP(shuffle, NUMBERS, SHUFFLE, __SS_SHUFFLE_WIDTHS)
DEFINE_MAP(shuffle2, NUMBERS, SHUFFLE, __SS_SHUFFLE2_WIDTHS)

// Maths.
DEFINE_MAP(acospi, REALS, UNARY, __SS_MATH1(acos, a) / (Type)M_PI)
DEFINE_MAP(asinpi, REALS, UNARY, __SS_MATH1(asin, a) / (Type)M_PI)
DEFINE_MAP(atanpi, REALS, UNARY, __SS_MATH1(atan, a) / (Type)M_PI)
DEFINE_MAP(atan2pi, REALS, BINARY, __SS_MATH2(atan2, a, b) / (Type)M_PI)
DEFINE_MAP(tanpi, REALS, UNARY, __SS_MATH1(sinpi, a) / __SS_MATH1(cospi, a))
DEFINE_MAP(ceil, REALS, UNARY, __SS_OP(ceil, a))
DEFINE_MAP(floor, REALS, UNARY, __SS_OP(floor, a))
DEFINE_MAP(trunc, REALS, UNARY, __SS_OP(trunc, a))
DEFINE_MAP(rint, REALS, UNARY, __SS_OP(rint, a))
DEFINE_MAP(sqrt, REALS, UNARY, __SS_OP(sqrt, a))
DEFINE_MAP(rsqrt, REALS, UNARY, __SS_PTX1("rsqrt.approx", a))
DEFINE_MAP(fabs, REALS, UNARY, __SS_ABS(a))
DEFINE_MAP(copysign, REALS, BINARY, __SS_OP(copysign, a, b))
DEFINE_MAP(fdim, REALS, BINARY, a <= b ? 0 : a - b)
DEFINE_MAP(fmin, REALS, BINARY, __SS_OP(min, a, b))
DEFINE_MAP(fmax, REALS, BINARY, __SS_OP(max, a, b))
DEFINE_MAP(minmag, REALS, BINARY, __SS_MAGNITUDE(<, min))
DEFINE_MAP(maxmag, REALS, BINARY, __SS_MAGNITUDE(>, max))
DEFINE_MAP(fma, REALS, TERNARY, __SS_OP(fma, a, b, c))
DEFINE_MAP(mad, REALS, TERNARY, __SS_OP(fma, a, b, c))
DEFINE_MAP(nextafter, REALS, BINARY, __SS_NEXT_AFTER)
DEFINE_MAP(nan, REALS, FROM_BITS, NAN)
DEFINE_MAP(ilogb, REALS, TO_INT, __SS_ILOGB)
DEFINE_MAP(ldexp, REALS, WITH_INT, __SS_MATH2(ldexp, a, b))
DEFINE_MAP(pown, REALS, WITH_INT, __SS_MATH2(pow, a, b))
DEFINE_MAP(rootn, REALS, WITH_INT, __SS_ROOT)
DEFINE_MAP(powr, REALS, BINARY, a < 0 ? NAN : __SS_MATH2(pow, a, b))
DEFINE_MAP(sincos, REALS, OUT_REAL, __SS_MATH1(cos, a), __SS_MATH1(sin, a))
DEFINE_MAP(fract, REALS, OUT_REAL, __SS_OP(floor, a), __SS_FRACT)
DEFINE_MAP(modf, REALS, OUT_REAL, __SS_OP(trunc, a), __SS_OP(copysign, __SS_FRACTION, a))
DEFINE_MAP(frexp, REALS, OUT_INT, __SS_EXPONENT, __SS_MATH2(ldexp, a, -b))
DEFINE_MAP(lgamma_r, REALS, OUT_INT, __SS_GAMMA_SIGN, __SS_MATH1(lgamma, a))
DEFINE_MAP(remquo, REALS, REMQUO, )
DEFINE_MATH1(acos)
DEFINE_MATH1(acosh)
DEFINE_MATH1(asin)
DEFINE_MATH1(asinh)
DEFINE_MATH1(atan)
DEFINE_MATH1(atanh)
DEFINE_MATH1(cbrt)
DEFINE_MATH1(cos)
DEFINE_MATH1(cosh)
DEFINE_MATH1(cospi)
DEFINE_MATH1(erf)
DEFINE_MATH1(erfc)
DEFINE_MATH1(exp)
DEFINE_MATH1(exp10)
DEFINE_MATH1(exp2)
DEFINE_MATH1(expm1)
DEFINE_MATH1(lgamma)
DEFINE_MATH1(log)
DEFINE_MATH1(log10)
DEFINE_MATH1(log1p)
DEFINE_MATH1(log2)
DEFINE_MATH1(logb)
DEFINE_MATH1(round)
DEFINE_MATH1(sin)
DEFINE_MATH1(sinh)
DEFINE_MATH1(sinpi)
DEFINE_MATH1(tan)
DEFINE_MATH1(tanh)
DEFINE_MATH1(tgamma)
DEFINE_MATH2(atan2)
DEFINE_MATH2(fmod)
DEFINE_MATH2(hypot)
DEFINE_MATH2(pow)
DEFINE_MATH2(remainder)

// Approximate maths.
DEFINE_MAP(native_cos, FLOAT, UNARY, __nvvm_cos_approx_f(a))
DEFINE_MAP(native_sin, FLOAT, UNARY, __nvvm_sin_approx_f(a))
DEFINE_MAP(native_tan, FLOAT, UNARY, __nvvm_sin_approx_f(a) / __nvvm_cos_approx_f(a))
DEFINE_MAP(native_exp, FLOAT, UNARY, __nvvm_ex2_approx_f(a * M_LOG2E_F))
DEFINE_MAP(native_exp2, FLOAT, UNARY, __nvvm_ex2_approx_f(a))
DEFINE_MAP(native_exp10, FLOAT, UNARY, __nvvm_ex2_approx_f(a * 3.32192809f))
DEFINE_MAP(native_log, FLOAT, UNARY, __nvvm_lg2_approx_f(a) * M_LN2_F)
DEFINE_MAP(native_log2, FLOAT, UNARY, __nvvm_lg2_approx_f(a))
DEFINE_MAP(native_log10, FLOAT, UNARY, __nvvm_lg2_approx_f(a) * 0.301029996f)
DEFINE_MAP(native_recip, FLOAT, UNARY, 1 / a)
DEFINE_MAP(native_rsqrt, FLOAT, UNARY, __nvvm_rsqrt_approx_f(a))
DEFINE_MAP(native_sqrt, FLOAT, UNARY, __nvvm_sqrt_approx_f(a))
DEFINE_MAP(native_divide, FLOAT, BINARY, __nvvm_div_approx_f(a, b))
DEFINE_MAP(native_powr, FLOAT, BINARY, __nvvm_ex2_approx_f(b * __nvvm_lg2_approx_f(a)))
DEFINE_MAP(half_cos, FLOAT, UNARY, __nvvm_cos_approx_f(a))
DEFINE_MAP(half_sin, FLOAT, UNARY, __nvvm_sin_approx_f(a))
DEFINE_MAP(half_tan, FLOAT, UNARY, __nvvm_sin_approx_f(a) / __nvvm_cos_approx_f(a))
DEFINE_MAP(half_exp, FLOAT, UNARY, __nvvm_ex2_approx_f(a * M_LOG2E_F))
DEFINE_MAP(half_exp2, FLOAT, UNARY, __nvvm_ex2_approx_f(a))
DEFINE_MAP(half_exp10, FLOAT, UNARY, __nvvm_ex2_approx_f(a * 3.32192809f))
DEFINE_MAP(half_log, FLOAT, UNARY, __nvvm_lg2_approx_f(a) * M_LN2_F)
DEFINE_MAP(half_log2, FLOAT, UNARY, __nvvm_lg2_approx_f(a))
DEFINE_MAP(half_log10, FLOAT, UNARY, __nvvm_lg2_approx_f(a) * 0.301029996f)
DEFINE_MAP(half_recip, FLOAT, UNARY, 1 / a)
DEFINE_MAP(half_rsqrt, FLOAT, UNARY, __nvvm_rsqrt_approx_f(a))
DEFINE_MAP(half_sqrt, FLOAT, UNARY, __nvvm_sqrt_approx_f(a))
DEFINE_MAP(half_divide, FLOAT, BINARY, __nvvm_div_approx_f(a, b))
DEFINE_MAP(half_powr, FLOAT, BINARY, __nvvm_ex2_approx_f(b * __nvvm_lg2_approx_f(a)))

// Atomic functions.
DEFINE_ATOMIC(atomic_add, fetch_add, a)
DEFINE_ATOMIC(atomic_sub, fetch_add, 0 - a)
DEFINE_ATOMIC(atomic_xchg, exchange_n, a)
DEFINE_ATOMIC(atomic_min, fetch_min, a)
DEFINE_ATOMIC(atomic_max, fetch_max, a)
DEFINE_ATOMIC(atomic_and, fetch_and, a)
DEFINE_ATOMIC(atomic_or, fetch_or, a)
DEFINE_ATOMIC(atomic_xor, fetch_xor, a)
DEFINE_ATOMIC_FLOAT(atomic_xchg)
DEFINE_ATOMIC_STEP(atomic_inc, 1)
DEFINE_ATOMIC_STEP(atomic_dec, -1)
DEFINE_ATOMIC_COMPARE(atomic_cmpxchg)
DEFINE_ATOMIC(atom_add, fetch_add, a)
DEFINE_ATOMIC(atom_sub, fetch_add, 0 - a)
DEFINE_ATOMIC(atom_xchg, exchange_n, a)
DEFINE_ATOMIC(atom_min, fetch_min, a)
DEFINE_ATOMIC(atom_max, fetch_max, a)
DEFINE_ATOMIC(atom_and, fetch_and, a)
DEFINE_ATOMIC(atom_or, fetch_or, a)
DEFINE_ATOMIC(atom_xor, fetch_xor, a)
DEFINE_ATOMIC_FLOAT(atom_xchg)
DEFINE_ATOMIC_STEP(atom_inc, 1)
DEFINE_ATOMIC_STEP(atom_dec, -1)
DEFINE_ATOMIC_COMPARE(atom_cmpxchg)

// Loads and stores of vectors and of halves.
DEFINE_MAP(vload2, NUMBERS, LOAD, 2)
DEFINE_MAP(vload3, NUMBERS, LOAD, 3)
DEFINE_MAP(vload4, NUMBERS, LOAD, 4)
DEFINE_MAP(vload8, NUMBERS, LOAD, 8)
DEFINE_MAP(vload16, NUMBERS, LOAD, 16)
DEFINE_MAP(vstore2, NUMBERS, STORE, 2)
DEFINE_MAP(vstore3, NUMBERS, STORE, 3)
DEFINE_MAP(vstore4, NUMBERS, STORE, 4)
DEFINE_MAP(vstore8, NUMBERS, STORE, 8)
DEFINE_MAP(vstore16, NUMBERS, STORE, 16)
DEFINE_LOAD_HALF(vload_half, , 1)
DEFINE_LOAD_HALF(vload_half2, 2, 2)
DEFINE_LOAD_HALF(vload_half3, 3, 3)
DEFINE_LOAD_HALF(vload_half4, 4, 4)
DEFINE_LOAD_HALF(vload_half8, 8, 8)
DEFINE_LOAD_HALF(vload_half16, 16, 16)
DEFINE_LOAD_HALF(vloada_half2, 2, 2)
DEFINE_LOAD_HALF(vloada_half3, 3, 4)
DEFINE_LOAD_HALF(vloada_half4, 4, 4)
DEFINE_LOAD_HALF(vloada_half8, 8, 8)
DEFINE_LOAD_HALF(vloada_half16, 16, 16)
DEFINE_STORE_HALF(vstore_half, , 1, rn)
DEFINE_STORE_HALF(vstore_half_rte, , 1, rn)
DEFINE_STORE_HALF(vstore_half_rtz, , 1, rz)
DEFINE_STORE_HALF(vstore_half_rtp, , 1, rp)
DEFINE_STORE_HALF(vstore_half_rtn, , 1, rm)
DEFINE_STORE_HALF(vstore_half2, 2, 2, rn)
DEFINE_STORE_HALF(vstore_half2_rte, 2, 2, rn)
DEFINE_STORE_HALF(vstore_half2_rtz, 2, 2, rz)
DEFINE_STORE_HALF(vstore_half2_rtp, 2, 2, rp)
DEFINE_STORE_HALF(vstore_half2_rtn, 2, 2, rm)
DEFINE_STORE_HALF(vstore_half3, 3, 3, rn)
DEFINE_STORE_HALF(vstore_half3_rte, 3, 3, rn)
DEFINE_STORE_HALF(vstore_half3_rtz, 3, 3, rz)
DEFINE_STORE_HALF(vstore_half3_rtp, 3, 3, rp)
DEFINE_STORE_HALF(vstore_half3_rtn, 3, 3, rm)
DEFINE_STORE_HALF(vstore_half4, 4, 4, rn)
DEFINE_STORE_HALF(vstore_half4_rte, 4, 4, rn)
DEFINE_STORE_HALF(vstore_half4_rtz, 4, 4, rz)
DEFINE_STORE_HALF(vstore_half4_rtp, 4, 4, rp)
DEFINE_STORE_HALF(vstore_half4_rtn, 4, 4, rm)
DEFINE_STORE_HALF(vstore_half8, 8, 8, rn)
DEFINE_STORE_HALF(vstore_half8_rte, 8, 8, rn)
DEFINE_STORE_HALF(vstore_half8_rtz, 8, 8, rz)
DEFINE_STORE_HALF(vstore_half8_rtp, 8, 8, rp)
DEFINE_STORE_HALF(vstore_half8_rtn, 8, 8, rm)
DEFINE_STORE_HALF(vstore_half16, 16, 16, rn)
DEFINE_STORE_HALF(vstore_half16_rte, 16, 16, rn)
DEFINE_STORE_HALF(vstore_half16_rtz, 16, 16, rz)
DEFINE_STORE_HALF(vstore_half16_rtp, 16, 16, rp)
DEFINE_STORE_HALF(vstore_half16_rtn, 16, 16, rm)
DEFINE_STORE_HALF(vstorea_half2, 2, 2, rn)
DEFINE_STORE_HALF(vstorea_half2_rte, 2, 2, rn)
DEFINE_STORE_HALF(vstorea_half2_rtz, 2, 2, rz)
DEFINE_STORE_HALF(vstorea_half2_rtp, 2, 2, rp)
DEFINE_STORE_HALF(vstorea_half2_rtn, 2, 2, rm)
DEFINE_STORE_HALF(vstorea_half3, 3, 4, rn)
DEFINE_STORE_HALF(vstorea_half3_rte, 3, 4, rn)
DEFINE_STORE_HALF(vstorea_half3_rtz, 3, 4, rz)
DEFINE_STORE_HALF(vstorea_half3_rtp, 3, 4, rp)
DEFINE_STORE_HALF(vstorea_half3_rtn, 3, 4, rm)
DEFINE_STORE_HALF(vstorea_half4, 4, 4, rn)
DEFINE_STORE_HALF(vstorea_half4_rte, 4, 4, rn)
DEFINE_STORE_HALF(vstorea_half4_rtz, 4, 4, rz)
DEFINE_STORE_HALF(vstorea_half4_rtp, 4, 4, rp)
DEFINE_STORE_HALF(vstorea_half4_rtn, 4, 4, rm)
DEFINE_STORE_HALF(vstorea_half8, 8, 8, rn)
DEFINE_STORE_HALF(vstorea_half8_rte, 8, 8, rn)
DEFINE_STORE_HALF(vstorea_half8_rtz, 8, 8, rz)
DEFINE_STORE_HALF(vstorea_half8_rtp, 8, 8, rp)
DEFINE_STORE_HALF(vstorea_half8_rtn, 8, 8, rm)
DEFINE_STORE_HALF(vstorea_half16, 16, 16, rn)
DEFINE_STORE_HALF(vstorea_half16_rte, 16, 16, rn)
DEFINE_STORE_HALF(vstorea_half16_rtz, 16, 16, rz)
DEFINE_STORE_HALF(vstorea_half16_rtp, 16, 16, rp)
DEFINE_STORE_HALF(vstorea_half16_rtn, 16, 16, rm)
