#pragma once

#include <cstdint>
#include <iterator>

namespace stridescope::simtest {

/// SplitMix64's finaliser, in which every bit affects every other.
constexpr std::uint64_t mixed(std::uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
}

/// Random numbers that are the same with every compiler, as long as no expression draws twice.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : m_state(mixed(seed)) {}

    std::uint64_t next() { return mixed(m_state += 0x9E3779B97F4A7C15); }
    int below(int count) { return static_cast<int>(next() % static_cast<std::uint64_t>(count)); }
    bool oneIn(int count) { return below(count) == 0; }
    template <class List>
    auto among(const List& list) {
        return list[below(static_cast<int>(std::size(list)))];
    }

private:
    std::uint64_t m_state;
};

} // namespace stridescope::simtest
