#pragma once

#include "core/simulate/op.h"

#include <cfenv>

// PTX's types of number, for instructions that run lane by lane.

namespace stridescope::sim {

/// The low bits that a type has, with its sign or with zeros above them.
constexpr std::uint64_t extended(std::uint64_t bits, ptx::Type type) {
    const int unused = 64 - 8 * type.bytes;
    return type.isSigned()
               ? static_cast<std::uint64_t>(static_cast<std::int64_t>(bits << unused) >> unused)
               : bits << unused >> unused;
}

/// Every float that is not a number comes out of a GPU's arithmetic with these bits.
inline float canonical(float value) {
    return std::bit_cast<float>(value == value ? std::bit_cast<Word>(value)
                                               : 0x7FFFFFFF); // NOLINT(misc-redundant-expression)
}

inline double canonical(double value) {
    return value;
}

/// For a pair, these two mean its lower half.
double realOf(std::uint64_t bits, ptx::Type type);
std::uint64_t bitsOfReal(double value, ptx::Type type, Rounding rounding = Rounding::Nearest);
/// With zero in place of a subnormal number.
double flushed(double value, ptx::Type type);
/// Flushes and saturates a result, as the instruction asks.
std::uint64_t finishedReal(double value, const Op& op);
/// With one rounding, whatever the C library does.
double fused(double a, double b, double c);

/// For as long as it lives, the processor rounds in this way.
class RoundingMode {
public:
    explicit RoundingMode(Rounding rounding) : m_isUsual(rounding == Rounding::Nearest) {
        if (!m_isUsual) {
            std::fesetround(rounding == Rounding::Zero   ? FE_TOWARDZERO
                            : rounding == Rounding::Down ? FE_DOWNWARD
                                                         : FE_UPWARD);
        }
    }
    ~RoundingMode() {
        if (!m_isUsual) {
            std::fesetround(FE_TONEAREST);
        }
    }
    RoundingMode(const RoundingMode&) = delete;
    RoundingMode& operator=(const RoundingMode&) = delete;

private:
    bool m_isUsual;
};

} // namespace stridescope::sim
