#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

namespace stridescope {

constexpr std::int64_t KiB = 1024;
constexpr std::int64_t MiB = 1024 * KiB;
constexpr std::int64_t GiB = 1024 * MiB;
constexpr std::int64_t wordBytes = 4;

constexpr std::int64_t pow2(std::int64_t magnitude) {
    return std::int64_t{1} << magnitude;
}

/// The base-2 logarithm, rounded down. It is 0 for anything below 2.
constexpr std::int64_t floorLog2(std::int64_t n) {
    return n < 2 ? 0 : 63 - std::countl_zero(static_cast<std::uint64_t>(n));
}

constexpr std::int64_t floorPow2(std::int64_t n) {
    return pow2(floorLog2(n));
}

constexpr std::int64_t ceilPow2(std::int64_t n) {
    return n < 2 ? 1 : 2 * floorPow2(n - 1);
}

constexpr bool isPow2(std::int64_t n) {
    return n == floorPow2(n);
}

constexpr std::int64_t ceilDiv(std::int64_t n, std::int64_t divisor) {
    return (n + divisor - 1) / divisor;
}

constexpr std::int64_t roundUp(std::int64_t n, std::int64_t multiple) {
    return ceilDiv(n, multiple) * multiple;
}

/// A size along x, y and z.
using Extent = std::array<std::int64_t, 3>;

constexpr std::int64_t volumeOf(const Extent& extent) {
    return extent[0] * extent[1] * extent[2];
}

/// Reads 4096, 2^20, 64MiB, 64 mib, 64M (binary) or 1.5GB (decimal). Throws InputError.
std::int64_t parseQuantity(std::string_view text);

/// "1.5 GiB": rounded, for reading.
std::string formatBytes(std::int64_t bytes);
/// "1536MiB": exact, for parseQuantity.
std::string exactBytes(std::int64_t bytes);
/// "4,194,304"
std::string formatCount(std::int64_t count);
/// "2.47 ms"
std::string formatSeconds(double seconds);
/// Four significant digits, without an exponent where that stays short.
std::string formatFigure(double figure);
/// 0.0123 gives "1.23%".
std::string formatPercent(double fraction);

} // namespace stridescope
