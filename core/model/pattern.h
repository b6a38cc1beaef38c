#pragma once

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

/// The key of a point's second, third or later input array.
constexpr std::uint32_t arrayKey(std::uint32_t key, std::uint32_t array) {
    return key + array * 0x51ED270BU;
}

} // namespace stridescope
