#include "core/model/statistics.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace stridescope {

double mean(std::span<const double> values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double quantile(std::span<const double> values, double fraction) {
    std::vector<double> sorted(values.begin(), values.end());
    std::sort(sorted.begin(), sorted.end());
    const double rank = fraction * static_cast<double>(sorted.size() - 1);
    const auto below = static_cast<std::size_t>(rank);
    const std::size_t above = std::min(below + 1, sorted.size() - 1);
    return std::lerp(sorted[below], sorted[above], rank - static_cast<double>(below));
}

double median(std::span<const double> values) {
    return quantile(values, 0.5);
}

double variationCoefficient(std::span<const double> values) {
    const double centre = mean(values);
    double squares = 0;
    for (const double value : values) {
        squares += (value - centre) * (value - centre);
    }
    return centre > 0 ? std::sqrt(squares / static_cast<double>(values.size())) / centre : 0;
}

} // namespace stridescope
