#pragma once

#include <cstdint>
#include <random>

namespace stridescope {

/// A number that neither a kernel nor its author can foresee. No seed repeats it.
inline std::uint32_t secretWord() {
    thread_local std::mt19937 engine{std::random_device{}()};
    return static_cast<std::uint32_t>(engine());
}

/// A secret position in an array of `count` elements.
inline std::int64_t secretPosition(std::int64_t count) {
    return ((std::int64_t{secretWord()} << 31) ^ secretWord()) % count;
}

} // namespace stridescope
