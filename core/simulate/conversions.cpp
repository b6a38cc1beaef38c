#include "core/simulate/families.h"
#include "core/simulate/lanewise.h"
#include "core/simulate/numbers.h"

#include <algorithm>
#include <cmath>

namespace stridescope::sim {
namespace {

using Long = std::uint64_t;

/// The bits of a conversion's `mode`.
enum : int { ToWhole = 1, NoNegative = 2, StaysFinite = 4 };

Long largestOf(ptx::Type type) {
    return ~Long{0} >> (64 - 8 * type.bytes + (type.isSigned() ? 1 : 0));
}

Long integerFromInteger(const Op& op, Long bits) {
    const Long value = extended(bits, op.from);
    if (!op.saturates) {
        return extended(value, op.type);
    }
    const bool isNegative = op.from.isSigned() && value >> 63 != 0;
    return !isNegative          ? std::min(value, largestOf(op.type))
           : op.type.isSigned() ? std::max(value, ~largestOf(op.type))
                                : 0;
}

/// A value that is out of range gives the nearest that is not.
Long integerFromReal(const Op& op, double whole) {
    if (std::isnan(whole)) {
        return op.type.bytes == 8 || op.from.bytes == 8
                   ? extended(Long{1} << (8 * op.type.bytes - 1), op.type)
                   : 0;
    }
    const Long largest = largestOf(op.type);
    const double limit = std::ldexp(1, static_cast<int>(std::bit_width(largest)));
    return whole >= limit ? largest
           : whole >= 0   ? static_cast<Long>(whole)
           : !op.type.isSigned()
               ? 0
               : static_cast<Long>(static_cast<std::int64_t>(std::max(whole, -limit)));
}

double realFromInteger(const Op& op, Long bits) {
    const Long value = extended(bits, op.from);
    const bool isNegative = op.from.isSigned() && value >> 63 != 0;
    const Long magnitude = isNegative ? 0 - value : value;
    const int lost = std::max(static_cast<int>(std::bit_width(magnitude)) - 53, 0);
    const Long kept = magnitude >> lost;
    const Long rest = magnitude - (kept << lost);
    const Long half = (Long{1} << lost) / 2;
    const bool goesUp = op.rounding == Rounding::Nearest
                            ? rest > half || (rest == half && (kept & 1) != 0)
                            : op.rounding == (isNegative ? Rounding::Down : Rounding::Up);
    // For a narrower type, an odd last bit stands for all that was lost.
    const Long rounded = rest == 0 ? kept : op.type.bytes < 8 ? kept | 1 : kept + (goesUp ? 1 : 0);
    return std::ldexp(static_cast<double>(rounded), lost) * (isNegative ? -1 : 1);
}

/// Most conversions give the one NaN of their type, but some keep the leading bits of their source.
Long convertedNan(const Op& op, Long bits) {
    using enum ptx::Type::Kind;
    if (op.type.kind == TensorFloat) {
        constexpr Word lastDigit = 0x2000;
        const Long cut =
            (op.rounding == Rounding::NearestAway ? bits : 0x7FFFFFFF) & ~(lastDigit - 1);
        return op.rounding == Rounding::NearestAway && (op.mode & StaysFinite) != 0
                   ? cut - lastDigit
                   : cut;
    }
    if (op.from.bytes == 8 && op.type.bytes < 8) {
        const Word single = std::bit_cast<Word>(static_cast<float>(std::bit_cast<double>(bits)));
        return op.type.kind == Half     ? (single >> 16 & 0x8000) | (single >> 13 & 0x7FFF)
               : op.type.kind == BFloat ? single >> 16
                                        : single;
    }
    const bool isMove =
        op.type == ptx::Type{Float, 4} && op.from.kind != Half && op.mode == 0 && !op.flushes;
    return isMove ? bits << (32 - 8 * op.from.bytes) : bitsOfReal(realOf(bits, op.from), op.type);
}

Long converted(const Op& op, Long bits) {
    if (op.from.isInteger() && op.type.isInteger()) {
        return integerFromInteger(op, bits);
    }
    double value = op.from.isInteger() ? realFromInteger(op, bits) : realOf(bits, op.from);
    value = op.negates ? flushed(value, op.from) : value;
    if ((op.mode & ToWhole) != 0) {
        value = op.rounding == Rounding::Nearest ? std::nearbyint(value)
                : op.rounding == Rounding::Zero  ? std::trunc(value)
                : op.rounding == Rounding::Down  ? std::floor(value)
                                                 : std::ceil(value);
    }
    if (op.type.isInteger()) {
        return integerFromReal(op, value);
    }
    if (std::isnan(value) && !op.saturates) {
        return convertedNan(op, bits);
    }
    const Long result = finishedReal((op.mode & NoNegative) != 0 && value <= 0 ? 0 : value, op);
    return (op.mode & StaysFinite) != 0 && std::isinf(realOf(result, op.type))
               ? bitsOfReal(std::copysign(1e300, value), op.type, Rounding::Zero)
               : result;
}

template <class From>
void decodePlainInteger(Decoder& in) {
    const Op& op = in.op();
    if (op.type.isInteger() && op.type.bytes == 8) {
        if constexpr (sizeof(From) == 8) {
            lanewise(in, [](Halves a) { return a; });
        } else {
            lanewise(in, [](From a) {
                return Halves{static_cast<Word>(a), predicateOf(std::cmp_less(a, 0))};
            });
        }
    } else if (op.type.isInteger()) {
        lanewise(in, [](From a) { return static_cast<Word>(a); });
    } else if constexpr (sizeof(From) < 8) {
        if (op.type.isFloat()) {
            op.type.bytes == 4 ? lanewise(in, [](From a) { return static_cast<float>(a); })
                               : lanewise(in, [](From a) { return static_cast<double>(a); });
        }
    }
}

void decodePlainReal(Decoder& in) {
    const Op& op = in.op();
    const bool isNearest = op.mode == 0 && op.rounding == Rounding::Nearest;
    if (op.from.bytes == 4 && op.type == ptx::Type{ptx::Type::Kind::Signed, 4} &&
        op.rounding == Rounding::Zero) {
        lanewise(in, [](float a) {
            const float inside = a >= -0x1p31F && a < 0x1p31F ? a : 0;
            return a >= 0x1p31F   ? INT32_MAX
                   : a < -0x1p31F ? INT32_MIN
                                  : static_cast<std::int32_t>(inside);
        });
    } else if (isNearest && op.type.isFloat() && op.type.bytes != op.from.bytes) {
        op.type.bytes == 8 ? lanewise(in, [](float a) { return double{a}; })
                           : lanewise(in, [](double a) { return static_cast<float>(a); });
    }
}

} // namespace

bool decodeConversion(Decoder& in) {
    if (!in.is({"cvt"})) {
        return false;
    }
    Op& op = in.op();
    op.type = in.type();
    op.from = in.type();
    const std::size_t rounding =
        in.takeOneOf({"rn", "rz", "rm", "rp", "rna", "rni", "rzi", "rmi", "rpi"}).value_or(0);
    op.rounding = static_cast<Rounding>(rounding % 5);
    op.mode = (rounding >= 5 ? ToWhole : 0) | (in.take("relu") ? NoNegative : 0) |
              (in.take("satfinite") ? StaysFinite : 0);
    // It applies only to floats, whether they are the source or the result, and not on their way
    // to a half.
    const bool flushes = in.take("ftz");
    op.negates =
        flushes && op.from.isFloat() && op.from.bytes == 4 && op.type.kind != ptx::Type::Kind::Half;
    op.flushes = flushes && op.type.isFloat() && op.type.bytes == 4;
    op.saturates = in.take("sat");
    const ptx::Type held = in.typeOf(in.operand(0), op.type);
    const bool isPair = op.type.isShortFloat() && op.type.bytes == 4;
    in.require(held.bytes >= op.type.bytes);
    isPair ? in.operands(held, {op.from, op.from}) : in.operands(held, {op.from});
    in.scalar([](const Op& own, const Numbers& numbers) -> std::array<Long, 2> {
        return {own.ins == 2 ? converted(own, numbers[0]) << 16 | converted(own, numbers[1])
                             : converted(own, numbers[0])};
    });
    if (op.type.isInteger() && op.from.isInteger()) {
        op.weight = 0;
        op.spread = op.saturates ? Spread::Mixes : Spread::Shifts;
    }
    if (flushes || op.saturates || isPair || held.bytes != op.type.bytes) {
        return true;
    }
    if (op.from.isInteger() && op.rounding == Rounding::Nearest && op.from.bytes > 1) {
        withIntegerType(op.from, [&]<class From>(From) { decodePlainInteger<From>(in); });
    } else if (op.from.isFloat()) {
        decodePlainReal(in);
    }
    return true;
}

} // namespace stridescope::sim
