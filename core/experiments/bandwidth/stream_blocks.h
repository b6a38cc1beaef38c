#pragma once

#include "core/model/units.h"

#include <algorithm>

namespace stridescope {

/// How the streams experiment covers an array with overlapping blocks. All lengths are in floats.
struct StreamBlocks {
    std::int64_t length = 1;
    std::int64_t block = 1;
    std::int64_t halo = 0;

    constexpr std::int64_t step() const { return block - 2 * halo; }
    constexpr std::int64_t count() const { return ceilDiv(length, step()); }
    constexpr std::int64_t start(std::int64_t index) const { return index * step() - halo; }

    /// The floats covered, counting overlaps each time.
    constexpr std::int64_t covered() const {
        std::int64_t total = count() * block;
        for (std::int64_t i = 0; i < count() && start(i) < 0; ++i) {
            total += start(i);
        }
        for (std::int64_t i = count() - 1; i >= 0 && start(i) + block > length; --i) {
            total -= start(i) + block - length;
        }
        return total;
    }

    constexpr double redundancyPercent() const {
        return 100 * static_cast<double>(covered() - length) / static_cast<double>(covered());
    }
};

} // namespace stridescope
