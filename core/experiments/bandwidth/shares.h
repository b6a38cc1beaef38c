#pragma once

#include <cmath>
#include <cstdint>
#include <numeric>
#include <vector>

namespace stridescope {

/// Cuts `length` into one stretch for each weight. Stretch i runs from bound i to bound i + 1.
inline std::vector<std::int64_t> shareBounds(std::int64_t length,
                                             const std::vector<double>& weights) {
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    std::vector<std::int64_t> bounds{0};
    double before = 0;
    for (const double weight : weights) {
        before += weight;
        bounds.push_back(std::llround(static_cast<double>(length) * (before / total)));
    }
    return bounds;
}

} // namespace stridescope
