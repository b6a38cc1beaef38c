#pragma once

#include <cstdint>

namespace stridescope::limits {

constexpr std::int64_t pointsPerRun = 10'000;
constexpr std::int64_t samplesPerRun = 2'000'000;
constexpr std::int64_t fileBytes = std::int64_t{128} << 20;
constexpr int jsonDepth = 64;

} // namespace stridescope::limits
