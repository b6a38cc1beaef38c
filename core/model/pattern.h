#pragma once

#include <bit>
#include <cstdint>

// The host's twins of the functions in kernels/prelude.cl.
namespace stridescope {

constexpr std::uint32_t noise(std::uint32_t n) {
    const std::uint32_t x = n * 0x9E3779B1U;
    return (x ^ (x >> 15)) * 0x85EBCA77U;
}

constexpr std::uint32_t pattern(std::int64_t position, std::uint32_t key) {
    const std::uint32_t x = noise(static_cast<std::uint32_t>(position) +
                                  static_cast<std::uint32_t>(position >> 32) * 0x3C6EF372U + key);
    return x ^ (x >> 13);
}

constexpr float patternFloat(std::int64_t position, std::uint32_t key) {
    return static_cast<float>(pattern(position, key) >> 10);
}

constexpr float patternScaled(std::int64_t position, std::uint32_t key) {
    const std::uint32_t top = pattern(position, 0x5CA1E) & 0xFF800000U;
    const std::uint32_t exponent = top >> 23 & 255;
    const std::uint32_t flip = exponent < 1 || exponent > 252 ? 0x40000000U : 0;
    return std::bit_cast<float>((top ^ flip) | (pattern(position, key) & 0x007FFFFCU));
}

/// The key of a point's second, third or later input array.
constexpr std::uint32_t arrayKey(std::uint32_t key, std::uint32_t array) {
    return key + array * 0x51ED270BU;
}

} // namespace stridescope
