// Logic, shifts and fields of bits.

#include "core/simulate/families.h"
#include "core/simulate/lanewise.h"
#include "core/simulate/numbers.h"

#include <algorithm>

namespace stridescope::sim {
namespace {

using Long = std::uint64_t;
using Results = std::array<Long, 2>;

constexpr Long lowBits(Long count) {
    return count >= 64 ? ~Long{0} : (Long{1} << count) - 1;
}

template <class Operation>
void decodeLogic(Decoder& in, ptx::Type type) {
    in.operands(type, {type, type});
    if (type.bytes == 8) {
        lanewise(in, [](Halves a, Halves b) {
            return Halves{Operation()(a.low, b.low), Operation()(a.high, b.high)};
        });
    } else {
        lanewise(in, [](Word a, Word b) { return Operation()(a, b); });
    }
}

/// A count that is too large shifts every bit out.
void decodeShift(Decoder& in, ptx::Type type) {
    in.operands(type, {type, wordType});
    const ptx::Operand& by = in.operand(2);
    if (in.is({"shl"}) && type.bytes < 8) {
        lanewise(in,
                 [](Word a, Word count) { return (a << (count & 31)) & predicateOf(count < 32); });
    } else if (in.is({"shl"}) && by.is(ptx::Operand::Kind::Integer) && by.value > 0 &&
               by.value < 32) {
        lanewise(in, [](Halves a, Word count) {
            return Halves{a.low << count, a.high << count | a.low >> (32 - count)};
        });
    } else if (in.is({"shl"})) {
        lanewise(in, [](Long a, Word count) { return count < 64 ? a << count : 0; });
    } else {
        withIntegerType(type, [&]<class Number>(Number) {
            lanewise(in, [](Number a, Word count) {
                constexpr Word last = 8 * sizeof(Number) - 1;
                const auto shifted = static_cast<Number>(a >> std::min(count, last));
                return std::is_signed_v<Number> || count <= last ? shifted : Number{0};
            });
        });
    }
}

Results extractField(const Op& op, const Numbers& in) {
    const Long width = Long{8} * op.type.bytes;
    // Only the 32-bit form looks at no more than a byte of each.
    const Long first = width == 32 ? in[1] & 255 : in[1];
    const Long count = width == 32 ? in[2] & 255 : in[2];
    const Long inside = first < width ? std::min(count, width - first) : 0;
    const Long field = inside > 0 ? in[0] >> first & lowBits(inside) : 0;
    const bool isNegative = op.type.isSigned() && count > 0 &&
                            (in[0] >> std::min(first + count - 1, width - 1) & 1) != 0;
    return {isNegative ? field | ~lowBits(inside) : field};
}

Results insertField(const Op& op, const Numbers& in) {
    const Long first = op.type.bytes == 4 ? in[2] & 255 : in[2];
    const Long mask = first < 64 ? lowBits(op.type.bytes == 4 ? in[3] & 255 : in[3]) << first : 0;
    return {(in[1] & ~mask) | (in[0] << (first & 63) & mask)};
}

Word permutedBytes(Word a, Word b, Word choices) {
    const Long all = Long{b} << 32 | a;
    Word result = 0;
    for (int place = 0; place < 4; ++place, choices >>= 4) {
        const auto byte = static_cast<Word>(all >> (8 * (choices & 7)) & 255);
        result |= ((choices & 8) == 0 ? byte : byte >= 128 ? 255 : 0) << (8 * place);
    }
    return result;
}

Results lookUpLogic(const Op& /*op*/, const Numbers& in) {
    Long result = 0;
    for (int row = 0; row < 8; ++row) {
        const auto either = [&](int place) {
            return (row >> (2 - place) & 1) != 0 ? in.at(place) : ~in.at(place);
        };
        result |= (in[3] >> row & 1) != 0 ? either(0) & either(1) & either(2) : 0;
    }
    return {result};
}

/// `mode` is 1 for a shift to the right, and `saturates` clamps the count.
Results funnelShift(const Op& op, const Numbers& in) {
    const Long count = op.saturates ? std::min<Long>(in[2], 32) : in[2] & 31;
    const Long both = in[1] << 32 | in[0];
    return {op.mode == 1 ? both >> count : both << count >> 32};
}

Results findHighestBit(const Op& op, const Numbers& in) {
    const Long value = extended(in[0], op.type);
    const auto width =
        static_cast<int>(std::bit_width(op.type.isSigned() && value >> 63 != 0 ? ~value : value));
    return {static_cast<Long>(width > 0 && op.mode == 1 ? 8 * op.type.bytes - width : width - 1)};
}

Results reversedBits(const Op& op, const Numbers& in) {
    Long result = 0;
    for (int bit = 0; bit < 8 * op.type.bytes; ++bit) {
        result = result << 1 | (in[0] >> bit & 1);
    }
    return {result};
}

/// The place of the n-th bit that is set, counting from a given bit upwards or downwards.
Results findNthBit(const Op& /*op*/, const Numbers& in) {
    const auto offset = static_cast<std::int32_t>(in[2]);
    std::int64_t left = std::max<std::int64_t>(std::abs(std::int64_t{offset}), 1);
    for (Long bit = in[1]; bit < 32; bit = offset == 0 ? 32 : bit + (offset > 0 ? 1 : -1)) {
        if ((in[0] >> bit & 1) != 0 && --left == 0) {
            return {bit};
        }
    }
    return {~Long{0}};
}

} // namespace

bool decodeBits(Decoder& in) {
    if (!in.is({"and", "or", "xor", "not", "cnot", "shl", "shr", "shf", "bfe", "bfi", "prmt",
                "lop3", "popc", "clz", "bfind", "brev", "fns"})) {
        return false;
    }
    Op& op = in.op();
    const ptx::Type type = op.type = in.type();
    in.require((type.isInteger() && type.bytes > 1) || type.isPredicate());
    op.spread = in.is({"and", "or", "bfi", "prmt", "lop3", "shf"}) ? Spread::Masks
                : in.is({"not", "shl", "shr", "bfe", "brev"})      ? Spread::Shifts
                                                                   : Spread::Mixes;
    if (in.is({"and"})) {
        decodeLogic<std::bit_and<Word>>(in, type);
    } else if (in.is({"or"})) {
        decodeLogic<std::bit_or<Word>>(in, type);
    } else if (in.is({"xor"})) {
        decodeLogic<std::bit_xor<Word>>(in, type);
    } else if (in.is({"not"})) {
        in.operands(type, {type});
        type.bytes == 8 ? lanewise(in,
                                   [](Halves a) {
                                       return Halves{~a.low, ~a.high};
                                   })
                        : lanewise(in, [](Word a) { return ~a; });
    } else if (in.is({"shl", "shr"})) {
        decodeShift(in, type);
    } else if (in.is({"bfe"})) {
        in.operands(type, {type, wordType, wordType});
        in.scalar(extractField);
    } else if (in.is({"bfi"})) {
        in.operands(type, {type, type, wordType, wordType});
        in.scalar(insertField);
    } else if (in.is({"prmt"})) {
        in.operands(wordType, {wordType, wordType, wordType});
        lanewise(in, [](Word a, Word b, Word choices) { return permutedBytes(a, b, choices); });
    } else if (in.is({"lop3"})) {
        in.operands(wordType, {wordType, wordType, wordType, wordType});
        in.scalar(lookUpLogic);
    } else if (in.is({"shf", "fns"})) {
        in.operands(wordType, {wordType, wordType, wordType});
        op.mode = in.is({"shf"}) ? static_cast<int>(in.choose({"l", "r"})) : 0;
        op.saturates = in.is({"shf"}) && in.choose({"wrap", "clamp"}) == 1;
        in.scalar(in.is({"shf"}) ? funnelShift : findNthBit);
    } else if (in.is({"brev", "cnot"})) {
        in.operands(type, {type});
        in.scalar(in.is({"brev"}) ? reversedBits
                                  : [](const Op& own, const Numbers& numbers) -> Results {
            return {extended(numbers[0], own.type) == 0 ? 1U : 0U};
        });
    } else {
        in.operands(wordType, {type});
        op.mode = in.is({"popc"}) || (in.is({"bfind"}) && in.take("shiftamt")) ? 1 : 0;
        in.scalar(in.is({"bfind"}) ? findHighestBit
                                   : [](const Op& own, const Numbers& numbers) -> Results {
            return {own.mode == 1 ? std::popcount(numbers[0])
                                  : Long{8} * own.type.bytes - std::bit_width(numbers[0])};
        });
    }
    return true;
}

} // namespace stridescope::sim
