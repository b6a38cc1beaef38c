#pragma once

#include <span>

namespace stridescope {

// Each of these needs at least one value.

double mean(std::span<const double> values);
/// Interpolates linearly between neighbouring ranks; `fraction` runs from 0 to 1.
double quantile(std::span<const double> values, double fraction);
double median(std::span<const double> values);
/// The population standard deviation over the mean.
double variationCoefficient(std::span<const double> values);

} // namespace stridescope
