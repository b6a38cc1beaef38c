// Arithmetic on whole numbers. The bits of a register above its type may be anything.

#include "core/simulate/families.h"
#include "core/simulate/lanewise.h"
#include "core/simulate/numbers.h"

#include <algorithm>

namespace stridescope::sim {
namespace {

__extension__ using Huge = __int128;
__extension__ using UnsignedHuge = unsigned __int128;
using Long = std::uint64_t;
using Results = std::array<Long, 2>;

enum class Product { Low, High, Wide };

Huge hugeOf(Long bits, ptx::Type type) {
    const Long value = extended(bits, type);
    return type.isSigned() ? Huge{static_cast<std::int64_t>(value)} : Huge{value};
}

Long saturated(Huge value) {
    return static_cast<Long>(std::clamp<Huge>(value, INT32_MIN, INT32_MAX));
}

Halves sum(Halves a, Halves b) {
    const Word low = a.low + b.low;
    return {low, a.high + b.high + (low < a.low ? 1 : 0)};
}

Halves difference(Halves a, Halves b) {
    return {a.low - b.low, a.high - b.high - (a.low < b.low ? 1 : 0)};
}

/// The part of a product that the instruction asks for. A `from` of 3 bytes is a product of 24
/// bits.
Long productOf(const Op& op, const Numbers& in) {
    const UnsignedHuge whole =
        static_cast<UnsignedHuge>(hugeOf(in[0], op.from)) * hugeOf(in[1], op.from);
    return static_cast<Long>(static_cast<Product>(op.mode) != Product::High
                                 ? whole
                                 : whole >> (op.from.bytes == 3 ? 16 : 8 * op.from.bytes));
}

/// `carryIn` is one more source, and the carry that comes out one more result.
void decodeCarries(Decoder& in, bool carriesIn) {
    Op& op = in.op();
    constexpr Ref carry{Routine::carryRow, true, 1};
    carriesIn ? void(op.in.at(op.ins++) = carry) : in.constant(0);
    if (in.take("cc")) {
        op.out.at(op.outs++) = carry;
    }
    op.negates = in.is({"sub", "subc"});
    in.scalar([](const Op& own, const Numbers& numbers) -> Results {
        const ptx::Type bits{ptx::Type::Kind::Unsigned, own.type.bytes};
        const Huge first = hugeOf(own.ins == 4 ? productOf(own, numbers) : numbers[0], bits);
        const Huge rest = hugeOf(numbers.at(own.ins - 2), bits) + numbers.at(own.ins - 1);
        const Huge total = own.negates ? first - rest : first + rest;
        return {static_cast<Long>(total), static_cast<Long>(total >> (8 * bits.bytes)) & 1};
    });
}

void decodeSum(Decoder& in, ptx::Type type) {
    Op& op = in.op();
    in.operands(type, {type, type});
    op.negates = in.is({"sub"});
    if (in.is({"addc", "subc"}) || in.instruction().has("cc")) {
        decodeCarries(in, in.is({"addc", "subc"}));
    } else if (type.bytes == 4 && in.take("sat")) {
        in.scalar([](const Op& own, const Numbers& numbers) -> Results {
            return {saturated(hugeOf(numbers[0], own.type) +
                              (own.negates ? -1 : 1) * hugeOf(numbers[1], own.type))};
        });
    } else if (type.bytes == 8) {
        op.negates ? lanewise(in, [](Halves a, Halves b) { return difference(a, b); })
                   : lanewise(in, [](Halves a, Halves b) { return sum(a, b); });
    } else {
        op.negates ? lanewise(in, [](Word a, Word b) { return a - b; })
                   : lanewise(in, [](Word a, Word b) { return a + b; });
    }
}

void decodeProduct(Decoder& in, ptx::Type type) {
    Op& op = in.op();
    op.mode = static_cast<int>(in.choose({"lo", "hi", "wide"}));
    const auto part = static_cast<Product>(op.mode);
    const bool adds = !in.is({"mul", "mul24"});
    const ptx::Type whole{type.kind, part == Product::Wide ? 2 * type.bytes : type.bytes};
    in.require(whole.bytes <= 8);
    adds ? in.operands(whole, {type, type, whole}) : in.operands(whole, {type, type});
    op.from = {type.kind, in.is({"mul24", "mad24"}) ? 3 : type.bytes};
    op.saturates = type.bytes == 4 && adds && in.take("sat");
    const bool isPlain = op.from == type && !op.saturates;
    if (in.is({"madc"}) || (adds && in.instruction().has("cc"))) {
        decodeCarries(in, in.is({"madc"}));
    } else if (isPlain && part == Product::Low && type.bytes < 8) {
        adds ? lanewise(in, [](Word a, Word b, Word c) { return a * b + c; })
             : lanewise(in, [](Word a, Word b) { return a * b; });
    } else if (isPlain && part == Product::Low) {
        adds ? lanewise(in, [](Long a, Long b, Long c) { return a * b + c; })
             : lanewise(in, [](Long a, Long b) { return a * b; });
    } else if (isPlain && part == Product::Wide && type.bytes == 4 && !adds) {
        type.isSigned()
            ? lanewise(in, [](std::int32_t a, std::int32_t b) { return std::int64_t{a} * b; })
            : lanewise(in, [](Word a, Word b) { return Long{a} * b; });
    } else if (isPlain && part == Product::High && type.bytes == 4 && !adds) {
        type.isSigned()
            ? lanewise(in,
                       [](std::int32_t a, std::int32_t b) {
                           return static_cast<Word>(std::int64_t{a} * b >> 32);
                       })
            : lanewise(in, [](Word a, Word b) { return static_cast<Word>(Long{a} * b >> 32); });
    } else {
        in.scalar([](const Op& own, const Numbers& numbers) -> Results {
            const Long product = productOf(own, numbers);
            return {own.saturates
                        ? saturated(hugeOf(product, own.type) + hugeOf(numbers[2], own.type))
                        : product + numbers[2]};
        });
    }
}

/// A GPU gives all ones for a division by zero, and does not stop.
template <class Number>
void decodeDivision(Decoder& in) {
    // Doubles hold every quotient of 32 bits exactly, and processors have vector instructions for
    // them.
    constexpr auto quotient = [](Number a, Number b) {
        const Number divisor = b == 0 || (std::is_signed_v<Number> && b == Number(-1)) ? 1 : b;
        using Bits = std::make_unsigned_t<Number>;
        Bits whole = 0;
        if constexpr (sizeof(Number) == 8) {
            whole = a / divisor;
        } else {
            whole = static_cast<Number>(static_cast<double>(a) / static_cast<double>(divisor));
        }
        return static_cast<Bits>(b == 0 ? ~Bits{0} : b == divisor ? whole : 0 - whole);
    };
    using Quotient = decltype(quotient);
    if (in.is({"div"})) {
        lanewise(in, quotient);
    } else {
        lanewise(in, [](Number a, Number b) {
            using Bits = std::conditional_t<sizeof(Number) == 8, Long, Word>;
            return b == 0 ? ~Bits{0}
                          : static_cast<Bits>(a) - Bits{Quotient()(a, b)} * static_cast<Bits>(b);
        });
    }
    in.op().weight = 5 * sizeof(Number);
}

Results dotProduct(const Op& op, const Numbers& in) {
    const int count = op.mode == 0 ? 4 : 2;
    Long total = in[2];
    for (int i = 0; i < count; ++i) {
        total += extended(in[0] >> (32 / count * i), {op.type.kind, 4 / count}) *
                 extended(in[1] >> (8 * (i + (op.mode == 2 ? 2 : 0))), {op.from.kind, 1});
    }
    return {total};
}

} // namespace

bool decodeInteger(Decoder& in) {
    if (!in.is({"add", "addc", "sub", "subc", "mul", "mad", "madc", "mul24", "mad24", "div", "rem",
                "min", "max", "abs", "neg", "sad", "dp4a", "dp2a"})) {
        return false;
    }
    Op& op = in.op();
    const ptx::Type type = op.type = in.type();
    in.require(type.isInteger() && type.bytes > 1);
    if (in.is({"add", "addc", "sub", "subc"})) {
        decodeSum(in, type);
    } else if (in.is({"mul", "mad", "madc", "mul24", "mad24"})) {
        decodeProduct(in, type);
    } else if (in.is({"abs", "neg"})) {
        in.operands(type, {type});
        op.negates = in.is({"neg"});
        in.scalar([](const Op& own, const Numbers& numbers) -> Results {
            return {own.negates || hugeOf(numbers[0], own.type) < 0 ? 0 - numbers[0] : numbers[0]};
        });
        if (op.negates && type.bytes < 8) {
            lanewise(in, [](Word a) { return 0 - a; });
        }
    } else if (in.is({"sad"})) {
        in.operands(type, {type, type, type});
        in.scalar([](const Op& own, const Numbers& numbers) -> Results {
            const Huge gap = hugeOf(numbers[0], own.type) - hugeOf(numbers[1], own.type);
            return {static_cast<Long>(gap < 0 ? -gap : gap) + numbers[2]};
        });
    } else if (in.is({"dp4a", "dp2a"})) {
        op.mode = in.is({"dp4a"}) ? 0 : 1 + static_cast<int>(in.choose({"lo", "hi"}));
        op.from = in.type();
        in.operands(wordType, {wordType, wordType, wordType});
        in.scalar(dotProduct);
    } else if (in.is({"min", "max"}) && type == ptx::Type{ptx::Type::Kind::Signed, 4} &&
               in.take("relu")) {
        in.operands(type, {type, type});
        in.is({"min"}) ? lanewise(in, [](int a, int b) { return std::max(std::min(a, b), 0); })
                       : lanewise(in, [](int a, int b) { return std::max(std::max(a, b), 0); });
    } else {
        in.operands(type, {type, type});
        withIntegerType(type, [&]<class Number>(Number) {
            in.is({"min"})   ? lanewise(in, [](Number a, Number b) { return a < b ? a : b; })
            : in.is({"max"}) ? lanewise(in, [](Number a, Number b) { return a < b ? b : a; })
                             : decodeDivision<Number>(in);
        });
    }
    return true;
}

} // namespace stridescope::sim
