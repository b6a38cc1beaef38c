#pragma once

#include <cstdint>

namespace stridescope::limits {

constexpr std::int64_t pointsPerRun = 10'000;
constexpr std::int64_t samplesPerRun = 2'000'000;
constexpr std::int64_t fileBytes = std::int64_t{128} << 20;
constexpr std::size_t runsPerFile = 200;
constexpr std::int64_t pointsPerRecording = 200'000;
constexpr int jsonDepth = 64;
constexpr std::int64_t sourceBytes = std::int64_t{1} << 20;
constexpr std::size_t includedFiles = 100;
constexpr std::int64_t binaryBytes = std::int64_t{1} << 30;
constexpr std::int64_t timeoutSeconds = 86'400;

} // namespace stridescope::limits
