#pragma once

#include <cstdint>

namespace stridescope {

/// The order in which the stride experiment visits its elements. Verification rests on it.
struct StrideOrder {
    std::int64_t stride = 1;
    std::int64_t granularity = 1; ///< The visits that each work-item makes.
    std::int64_t pad = 0;         ///< The unused elements after each row of `stride`.

    constexpr std::int64_t step() const { return stride + pad; }

    constexpr std::int64_t element(std::int64_t item, std::int64_t visit) const {
        return (item / stride * granularity + visit) * step() + item % stride;
    }

    constexpr bool isPadding(std::int64_t element) const { return element % step() >= stride; }

    constexpr std::int64_t itemOf(std::int64_t element) const {
        return element / (step() * granularity) * stride + element % step();
    }

    constexpr std::int64_t visitOf(std::int64_t element) const {
        return element / step() % granularity;
    }
};

} // namespace stridescope
