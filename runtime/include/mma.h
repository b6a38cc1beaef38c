// This is the warp matrix interface, built from plain accesses and the mma instruction.
//
// The instruction multiplies a tall operand of 16 rows with a narrow one of 8 columns, and larger
// shapes repeat it. The shape 8x32 is computed as its transpose, so there the operands swap roles.
#pragma once

#include "cuda_bf16.h"
#include "cuda_fp16.h"

namespace nvcuda::wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };
namespace precision {
struct tf32;
}

namespace __detail {

template <class _Type> struct Storage {
    using Type = _Type;
};
template <> struct Storage<precision::tf32> {
    using Type = float;
};

template <class _Use, int _Rows, int _Columns, int _Depth, class _Type>
__SS_ANYWHERE constexpr bool isSupported() {
    constexpr bool sums = __is_same(_Use, accumulator);
    if (_Depth == 4)
        return _Rows == 8 && _Columns == 8 && __is_same(_Type, double);
    if (_Depth == 8)
        return _Rows == 16 && _Columns == 16
            && (sums ? __is_same(_Type, float) : __is_same(_Type, precision::tf32));
    return _Depth == 16 && _Rows * _Columns == 256 && _Rows >= 8 && _Columns >= 8
        && (__is_same(_Type, __half)
            || (sums ? __is_same(_Type, float) || __is_same(_Type, int)
                     : __is_same(_Type, __nv_bfloat16) || __is_same(_Type, signed char)
                        || __is_same(_Type, unsigned char)));
}

} // namespace __detail

template <class _Use, int _Rows, int _Columns, int _Depth, class _Type, class _Layout = void>
struct fragment {
    static_assert(__detail::isSupported<_Use, _Rows, _Columns, _Depth, _Type>(),
        "tensor cores have no fragment of this shape and type");

    using element_type = _Type;
    using storage_element_type = typename __detail::Storage<_Type>::Type;

    static constexpr bool __sums = __is_same(_Use, accumulator);
    static constexpr bool __isLeft = __is_same(_Use, matrix_a);
    static constexpr bool __swapped = _Rows < _Columns;
    static constexpr int __narrowTiles = (__swapped ? _Rows : _Columns) / 8;
    // A lane holds runs of this many neighbouring elements.
    static constexpr int __run = __sums ? 2 : (3 + sizeof(storage_element_type))
            / sizeof(storage_element_type);
    // A run lies along a row of the matrix, or else along a column.
    static constexpr bool __runsAlongRows = __sums ? !__swapped : __isLeft;

    static constexpr int num_elements =
        (__sums ? _Rows * _Columns : (__isLeft ? _Rows : _Columns) * _Depth) / 32;
    static constexpr int num_storage_elements = num_elements;

    alignas(8) storage_element_type x[num_elements];

    // This says where a run starts: x counts along the run's direction, and y across it.
    static __SS_DEVICE int2 __place(int index) {
        unsigned lane = __nvvm_read_ptx_sreg_laneid();
        int along = lane % 4 * __run, across = lane / 4;
        constexpr int steps = __sums ? __narrowTiles : _Depth / (4 * __run);
        if (__sums || __isLeft != __swapped) {
            across += index % 2 * 8 + index / 2 / steps * 16;
            return {along + index / 2 % steps * 4 * __run, across};
        }
        return {along + index % steps * 4 * __run, across + index / steps * 8};
    }
};

namespace __detail {

template <bool _Stores, class _Type> __SS_DEVICE void move(_Type* held, _Type* memory) {
    if constexpr (_Stores)
        *memory = *held;
    else
        *held = *memory;
}

// A run that is contiguous in memory moves in one access, which the interface's alignment allows.
template <bool _Stores, class _Fragment, class _Type>
__SS_DEVICE void transfer(const _Fragment& tile, const _Type* memory, unsigned stride, bool byRow) {
    constexpr int run = _Fragment::__run;
    typedef unsigned Run __attribute__((ext_vector_type(run * sizeof(_Type) / 4), aligned(4)));
    typedef unsigned Aligned __attribute__((ext_vector_type(run * sizeof(_Type) / 4)));
#pragma unroll
    for (int i = 0; i < _Fragment::num_elements / run; ++i) {
        int2 place = _Fragment::__place(i);
        _Type* held = (_Type*)tile.x + i * run;
        if (byRow == _Fragment::__runsAlongRows) {
            Aligned* whole = (Aligned*)(memory + (size_t)place.y * stride + place.x);
            if constexpr (_Stores)
                *whole = *(Run*)held;
            else
                *(Run*)held = *whole;
        } else {
#pragma unroll
            for (int j = 0; j < run; ++j)
                move<_Stores>(held + j, (_Type*)memory + (size_t)(place.x + j) * stride + place.y);
        }
    }
}

#define __SS_MMA(suffix, operands, ...) \
    asm volatile("mma.sync.aligned." suffix " " operands ";" : __VA_ARGS__)
#define __SS_MMA_SUMS(kind) \
    "+" kind(sums[0]), "+" kind(sums[1]), "+" kind(sums[2]), "+" kind(sums[3])
#define __SS_MMA_WORDS "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1])
#define __SS_MMA_FLOAT(shape, type) \
    __SS_MMA(shape ".row.col.f32." type "." type ".f32", \
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3}", \
        __SS_MMA_SUMS("f") : __SS_MMA_WORDS)
#define __SS_MMA_INTEGER(type) \
    __SS_MMA("m16n8k16.row.col.s32." type "." type ".s32", \
        "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3}", \
        __SS_MMA_SUMS("r") : "r"(a[0]), "r"(a[1]), "r"(b[0]))

// This adds the product of one tall and one narrow tile to their sums.
template <class _Type, class _Sum>
__SS_DEVICE void multiply(_Sum* sums, const void* tall, const void* narrow) {
    const unsigned *a = (const unsigned*)tall, *b = (const unsigned*)narrow;
    if constexpr (__is_same(_Type, double)) {
        __SS_MMA("m8n8k4.row.col.f64.f64.f64.f64", "{%0, %1}, {%2}, {%3}, {%0, %1}",
            "+d"(sums[0]), "+d"(sums[1]) : "d"(*(const double*)a), "d"(*(const double*)b));
    } else if constexpr (__is_same(_Sum, __half)) {
        unsigned* pairs = (unsigned*)sums;
        __SS_MMA("m16n8k16.row.col.f16.f16.f16.f16",
            "{%0, %1}, {%2, %3, %4, %5}, {%6, %7}, {%0, %1}",
            "+r"(pairs[0]), "+r"(pairs[1]) : __SS_MMA_WORDS);
    } else if constexpr (__is_same(_Type, __half)) {
        __SS_MMA_FLOAT("m16n8k16", "f16");
    } else if constexpr (__is_same(_Type, __nv_bfloat16)) {
        __SS_MMA_FLOAT("m16n8k16", "bf16");
    } else if constexpr (__is_same(_Type, precision::tf32)) {
        __SS_MMA_FLOAT("m16n8k8", "tf32");
    } else if constexpr (__is_same(_Type, signed char)) {
        __SS_MMA_INTEGER("s8");
    } else {
        __SS_MMA_INTEGER("u8");
    }
}

} // namespace __detail

#define __SS_SHAPE _Rows, _Columns, _Depth
#define __SS_SHAPE_PARAMETERS int _Rows, int _Columns, int _Depth

template <class _Fragment>
__SS_DEVICE void fill_fragment(_Fragment& tile, typename _Fragment::storage_element_type value) {
#pragma unroll
    for (int i = 0; i < _Fragment::num_elements; ++i)
        tile.x[i] = value;
}

// The real instructions make the warp meet, and kernels rely on that on both sides of an access.
template <class _Use, __SS_SHAPE_PARAMETERS, class _Type, class _Layout>
__SS_DEVICE void load_matrix_sync(fragment<_Use, __SS_SHAPE, _Type, _Layout>& tile,
    const typename __detail::Storage<_Type>::Type* memory, unsigned stride) {
    static_assert(!__is_same(_Layout, void), "loading an accumulator needs a layout argument");
    __syncwarp();
    __detail::transfer<false>(tile, memory, stride, __is_same(_Layout, row_major));
    __syncwarp();
}

template <__SS_SHAPE_PARAMETERS, class _Type>
__SS_DEVICE void load_matrix_sync(fragment<accumulator, __SS_SHAPE, _Type>& tile,
    const _Type* memory, unsigned stride, layout_t layout) {
    __syncwarp();
    __detail::transfer<false>(tile, memory, stride, layout == mem_row_major);
    __syncwarp();
}

template <__SS_SHAPE_PARAMETERS, class _Type>
__SS_DEVICE void store_matrix_sync(_Type* memory,
    const fragment<accumulator, __SS_SHAPE, _Type>& tile, unsigned stride, layout_t layout) {
    __syncwarp();
    __detail::transfer<true>(tile, memory, stride, layout == mem_row_major);
    __syncwarp();
}

template <__SS_SHAPE_PARAMETERS, class _Type, class _Out, class _In, class _Left, class _Right>
__SS_DEVICE void mma_sync(fragment<accumulator, __SS_SHAPE, _Out>& d,
    const fragment<matrix_a, __SS_SHAPE, _Type, _Left>& a,
    const fragment<matrix_b, __SS_SHAPE, _Type, _Right>& b,
    const fragment<accumulator, __SS_SHAPE, _In>& c, bool saturates = false) {
    static_assert(!__is_same(_Type, __nv_bfloat16) || __is_same(_Out, float),
        "a product of bfloat16 needs an accumulator of float");
    // The instruction has one type for its sums, so half mixed with float is computed in float.
    using Sum = decltype(__builtin_choose_expr(__is_same(_Out, _In), _Out(), 0.0f));
    using Sums = fragment<accumulator, __SS_SHAPE, Sum>;
    constexpr bool isInteger = __is_same(Sum, int);
    Sums sums;
#pragma unroll
    for (int i = 0; i < Sums::num_elements; ++i)
        sums.x[i] = isInteger && saturates ? Sum() : Sum(c.x[i]);
    auto *tall = Sums::__swapped ? b.x : a.x, *narrow = Sums::__swapped ? a.x : b.x;
#pragma unroll
    for (int i = 0; i < (Sums::num_elements + 3) / 4; ++i)
        __detail::multiply<_Type>(sums.x + 4 * i, tall + i / Sums::__narrowTiles * (_Depth / 2),
            narrow + i % Sums::__narrowTiles * (_Depth / 4));
#pragma unroll
    for (int i = 0; i < Sums::num_elements; ++i) {
        if constexpr (isInteger)
            d.x[i] = saturates ? __builtin_elementwise_add_sat(sums.x[i], c.x[i]) : sums.x[i];
        else
            d.x[i] = _Out(sums.x[i]);
    }
}

// This rounds to the nearest number with ten bits of fraction, and ties away from zero.
__SS_DEVICE float __float_to_tf32(float value) {
    return isfinite(value) ? __uint_as_float((__float_as_uint(value) + 0x1000) & ~0x1fffu) : value;
}

} // namespace nvcuda::wmma
