#include "core/simulate/families.h"
#include "core/simulate/lanewise.h"
#include "core/simulate/numbers.h"

#include <cmath>

namespace stridescope::sim {
namespace {

/// A comparison's `mode` is the set of outcomes for which it holds.
enum : int { Below = 1, Equal = 2, Above = 4, Unordered = 8 };

template <class Number>
struct Compare {
    Compare() = default;
    explicit Compare(const Op& op)
        : below(predicateOf((op.mode & Below) != 0)), equal(predicateOf((op.mode & Equal) != 0)),
          above(predicateOf((op.mode & Above) != 0)),
          unordered(predicateOf((op.mode & Unordered) != 0)) {}

    Word operator()(Number a, Number b) const {
        const Word isBelow = predicateOf(a < b);
        const Word isEqual = predicateOf(a == b);
        const Word isAbove = predicateOf(a > b);
        return (isBelow & below) | (isEqual & equal) | (isAbove & above) |
               (~(isBelow | isEqual | isAbove) & unordered);
    }

    Word below = 0;
    Word equal = 0;
    Word above = 0;
    Word unordered = 0;
};

bool compared(const Op& op, std::uint64_t a, std::uint64_t b) {
    if (op.from.isInteger()) {
        a = extended(a, op.from);
        b = extended(b, op.from);
        return (op.from.isSigned() ? Compare<std::int64_t>(op)(static_cast<std::int64_t>(a),
                                                               static_cast<std::int64_t>(b))
                                   : Compare<std::uint64_t>(op)(a, b)) != 0;
    }
    const auto real = [&](std::uint64_t bits) {
        return op.flushes ? flushed(realOf(bits, op.from), op.from) : realOf(bits, op.from);
    };
    return Compare<double>(op)(real(a), real(b)) != 0;
}

/// `target` says how the outcome is joined with a third operand: by and, or, xor or not at all.
std::array<std::uint64_t, 2> compareAny(const Op& op, const Numbers& in) {
    const bool isPair = op.from.isShortFloat() && op.from.bytes == 4;
    const bool first = compared(op, in[0], in[1]);
    const bool other = (in[2] != 0) != op.negates;
    const auto result = [&](bool isTrue) -> std::uint64_t {
        isTrue =
            std::array{isTrue && other, isTrue || other, isTrue != other, isTrue}.at(op.target);
        return !isTrue                                        ? 0
               : op.type.isInteger() || op.type.isPredicate() ? ~std::uint64_t{0}
                                                              : bitsOfReal(1, op.type);
    };
    const std::uint64_t second = result(isPair ? compared(op, in[0] >> 16, in[1] >> 16) : !first);
    return {isPair && !op.type.isPredicate() ? (result(first) & 0xFFFF) | second << 16
                                             : result(first),
            second};
}

std::array<std::uint64_t, 2> testClass(const Op& op, const Numbers& in) {
    const double value = realOf(in[0], op.from);
    const bool isSubnormal = std::isfinite(value) && flushed(value, op.from) != value;
    // PTX counts zero as normal.
    return {
        predicateOf(std::array{std::isfinite(value), std::isinf(value), !std::isnan(value),
                               std::isnan(value), std::isfinite(value) && !isSubnormal, isSubnormal}
                        .at(op.mode))};
}

} // namespace

bool decodeComparison(Decoder& in) {
    Op& op = in.op();
    if (in.is({"testp"})) {
        op.mode = static_cast<int>(
            in.choose({"finite", "infinite", "number", "notanumber", "normal", "subnormal"}));
        op.from = in.type();
        in.operands(predicateType, {op.from});
        in.scalar(testClass);
        return true;
    }
    if (!in.is({"setp", "set"})) {
        return false;
    }
    // Each stands at the place of its set of outcomes, and the last four are for unsigned numbers.
    const std::size_t place =
        in.choose({"", "lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ", "leu", "gtu",
                   "neu", "geu", "lo", "ls", "hi", "hs"});
    op.mode = place < 15
                  ? static_cast<int>(place)
                  : std::array<int, 4>{Below, Below | Equal, Above, Above | Equal}.at(place - 15);
    op.target = static_cast<int>(in.takeOneOf({"and", "or", "xor"}).value_or(3));
    op.flushes = in.take("ftz");
    op.type = in.is({"set"}) ? in.type() : predicateType;
    const ptx::Type from = op.from = in.type();
    for (const ptx::Operand& result : in.itemsOf(0)) {
        in.result(result, op.type);
    }
    in.source(in.operand(1), from);
    in.source(in.operand(2), from);
    if (op.target < 3) {
        in.predicate(in.operand(3));
    }
    in.scalar(compareAny);
    if (!in.is({"setp"}) || op.outs != 1 || op.target < 3 || op.flushes) {
        return true;
    }
    if (from.isFloat()) {
        from.bytes == 4 ? lanewise(in, Compare<float>()) : lanewise(in, Compare<double>());
    } else if (from.isInteger() && from.bytes > 1) {
        withIntegerType(from, [&]<class Number>(Number) { lanewise(in, Compare<Number>()); });
    }
    return true;
}

} // namespace stridescope::sim
