#pragma once

#include "core/model/pattern.h"
#include "core/model/units.h"

namespace stridescope {

/// One random cycle through all the lines. Any place in it can be worked out without walking there.
struct LineCycle {
    std::int64_t lines = 1;
    std::uint32_t key = 0;

    constexpr std::int64_t bits() const { return floorLog2(ceilPow2(lines)); }

    constexpr std::uint32_t lineAt(std::int64_t place) const {
        // Each round permutes the numbers below 2^bits. Repeating until the result is a line keeps
        // it a permutation of the lines.
        auto line = static_cast<std::uint32_t>(place % lines);
        do {
            for (std::uint32_t round = 0; round < 3; ++round) {
                line = (line * 0x9E3779B1U + arrayKey(key, round)) & ((1U << bits()) - 1);
                line ^= line >> (bits() / 2 + 1);
            }
        } while (line >= lines);
        return line;
    }
};

} // namespace stridescope
