#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <type_traits>

// A warp's data. One word of every lane makes a row, so that the processor's vector instructions
// can work on it. A 64-bit value takes two rows, the low one first, and a predicate is 0 or ~0.

namespace stridescope::sim {

using Word = std::uint32_t;
using Mask = std::uint32_t; ///< A bit for each lane.

constexpr int warpSize = 32;
constexpr Mask allLanes = ~Mask{0};

struct alignas(32) Row : std::array<Word, warpSize> {};

template <class Make>
constexpr Row rowOf(const Make& make) {
    Row row;
    for (int lane = 0; lane < warpSize; ++lane) {
        row[lane] = static_cast<Word>(make(lane));
    }
    return row;
}

constexpr Row rowFilledWith(Word word) {
    return rowOf([word](int) { return word; });
}

inline constexpr Row laneBits = rowOf([](int lane) { return Mask{1} << lane; });

constexpr bool holds(Mask lanes, int lane) {
    return (lanes >> lane & 1) != 0;
}

constexpr int firstOf(Mask lanes) {
    return std::countr_zero(lanes);
}

template <class Visit>
void forEachLane(Mask lanes, const Visit& visit) {
    for (; lanes != 0; lanes &= lanes - 1) {
        visit(firstOf(lanes));
    }
}

constexpr Word predicateOf(bool isTrue) {
    return isTrue ? ~Word{0} : 0;
}

template <class Test>
Mask lanesWhere(const Test& test) {
    Mask lanes = 0;
    for (int lane = 0; lane < warpSize; ++lane) {
        lanes |= laneBits[lane] & predicateOf(test(lane));
    }
    return lanes;
}

inline Mask nonZeroLanes(const Row& row) {
    return lanesWhere([&](int lane) { return row[lane] != 0; });
}

inline void blend(Row& into, const Row& from, Mask lanes) {
    if (lanes == allLanes) {
        into = from;
        return;
    }
    into = rowOf([&](int lane) {
        const Word chosen = predicateOf((laneBits[lane] & lanes) != 0);
        return (from[lane] & chosen) | (into[lane] & ~chosen);
    });
}

/// A 64-bit number in halves, which for simple operations is quicker.
struct Halves {
    Word low;
    Word high;
};

template <class Number>
constexpr int rowsOf = sizeof(Number) == 8 ? 2 : 1;

template <class Number>
Number laneOf(const Row* rows, int lane) {
    if constexpr (std::is_same_v<Number, Halves>) {
        return {rows[0][lane], rows[1][lane]};
    } else if constexpr (sizeof(Number) == 8) {
        return std::bit_cast<Number>(std::uint64_t{rows[1][lane]} << 32 | rows[0][lane]);
    } else if constexpr (sizeof(Number) == 4) {
        return std::bit_cast<Number>(rows[0][lane]);
    } else {
        return static_cast<Number>(rows[0][lane]);
    }
}

template <class Number>
void setLane(Row* rows, int lane, Number value) {
    if constexpr (std::is_same_v<Number, Halves>) {
        rows[0][lane] = value.low;
        rows[1][lane] = value.high;
    } else if constexpr (sizeof(Number) == 8) {
        rows[0][lane] = static_cast<Word>(std::bit_cast<std::uint64_t>(value));
        rows[1][lane] = static_cast<Word>(std::bit_cast<std::uint64_t>(value) >> 32);
    } else if constexpr (sizeof(Number) == 4) {
        rows[0][lane] = std::bit_cast<Word>(value);
    } else {
        rows[0][lane] = static_cast<Word>(int{value});
    }
}

} // namespace stridescope::sim
