#pragma once

#include <cstdint>

namespace stridescope {

/// The order in which the stride experiment visits its elements. Verification rests on it.
struct StrideOrder {
    std::int64_t stride = 1;
    std::int64_t granularity = 1; ///< The visits that each work-item makes.

    constexpr std::int64_t element(std::int64_t item, std::int64_t visit) const {
        return item / stride * stride * granularity + item % stride + visit * stride;
    }

    constexpr std::int64_t itemOf(std::int64_t element) const {
        return element / (stride * granularity) * stride + element % stride;
    }

    constexpr std::int64_t visitOf(std::int64_t element) const {
        return element / stride % granularity;
    }
};

} // namespace stridescope
