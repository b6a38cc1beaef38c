#include "core/simulate/numbers.h"

#include "core/simulate/vectors.h"

#include <algorithm>
#include <cmath>

namespace stridescope::sim {
namespace {

using TypeKind = ptx::Type::Kind;

struct Format {
    int fractionBits = 0;
    int leastExponent = 0; ///< Of a normal number.
};

Format formatOf(ptx::Type type) {
    return type.kind == TypeKind::Half          ? Format{10, -14}
           : type.kind == TypeKind::BFloat      ? Format{7, -126}
           : type.kind == TypeKind::TensorFloat ? Format{10, -126}
           : type.bytes == 4                    ? Format{23, -126}
                                                : Format{52, -1022};
}

/// The nearest value that the format holds, in the given direction.
double roundedTo(double value, Format format, Rounding rounding) {
    if (value == 0 || !std::isfinite(value)) {
        return value;
    }
    const int scale = std::max(std::ilogb(value), format.leastExponent) - format.fractionBits;
    const double steps = std::ldexp(std::abs(value), -scale);
    const bool isTowardsZero =
        rounding == Rounding::Zero || rounding == (value > 0 ? Rounding::Down : Rounding::Up);
    const double magnitude = std::ldexp(rounding == Rounding::Nearest       ? std::nearbyint(steps)
                                        : rounding == Rounding::NearestAway ? std::round(steps)
                                        : isTowardsZero                     ? std::floor(steps)
                                                                            : std::ceil(steps),
                                        scale);
    const double largest =
        std::ldexp(2 - std::ldexp(1, -format.fractionBits), 1 - format.leastExponent);
    return std::copysign(magnitude <= largest ? magnitude
                         : isTowardsZero      ? largest
                                              : HUGE_VAL,
                         value);
}

double fusedHere(double a, double b, double c) {
    return __builtin_fma(a, b, c);
}

} // namespace

double realOf(std::uint64_t bits, ptx::Type type) {
    if (type.kind == TypeKind::Half) {
        const Word exponent = bits >> 10 & 31;
        const auto rest = static_cast<Word>(bits & 0x7FFF) << 13;
        const float magnitude = exponent == 31 ? std::bit_cast<float>(rest | 0x7F800000)
                                : exponent > 0 ? std::bit_cast<float>(rest + (112U << 23))
                                               : static_cast<float>(bits & 1023) * 0x1p-24F;
        return (bits & 0x8000) != 0 ? -magnitude : magnitude;
    }
    return type.bytes == 8 ? std::bit_cast<double>(bits)
                           : std::bit_cast<float>(static_cast<Word>(
                                 type.kind == TypeKind::BFloat ? bits << 16 : bits));
}

std::uint64_t bitsOfReal(double value, ptx::Type type, Rounding rounding) {
    if (type.bytes == 8) {
        return std::bit_cast<std::uint64_t>(value);
    }
    if (std::isnan(value)) {
        return type.isShortFloat() ? 0x7FFF : 0x7FFFFFFF;
    }
    const auto single = static_cast<float>(type.isFloat() && rounding == Rounding::Nearest
                                               ? value
                                               : roundedTo(value, formatOf(type), rounding));
    const auto bits = std::bit_cast<Word>(single);
    if (type.kind != TypeKind::Half) {
        return type.kind == TypeKind::BFloat ? bits >> 16 : bits;
    }
    const float magnitude = std::abs(single);
    return (bits >> 16 & 0x8000) |
           (std::isinf(single)     ? 0x7C00
            : magnitude < 0x1p-14F ? static_cast<Word>(magnitude * 0x1p24F)
                                   : ((bits & 0x7FFFFFFF) - (112U << 23)) >> 13);
}

double flushed(double value, ptx::Type type) {
    return std::abs(value) < std::ldexp(1, formatOf(type).leastExponent) ? std::copysign(0, value)
                                                                         : value;
}

std::uint64_t finishedReal(double value, const Op& op) {
    if (op.saturates) {
        value = value > 0 ? std::min(value, 1.0) : 0;
    }
    if (op.flushes) {
        // A GPU rounds to all its digits before it asks whether the result is subnormal.
        const Format format = formatOf(op.type);
        const double rounded =
            roundedTo(value, {format.fractionBits, format.leastExponent - 1}, op.rounding);
        value = flushed(rounded, op.type) == 0 ? std::copysign(0, value) : value;
    }
    return bitsOfReal(value, op.type, op.rounding);
}

double fused(double a, double b, double c) {
    static const auto function = fastest<fusedHere>(hasWideVectors());
    return function(a, b, c);
}

} // namespace stridescope::sim
