#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

// The host's versions of clRNG's generators, written plainly so that they can judge the kernel's.
namespace stridescope {

enum class Generator { Mrg31k3p, Mrg32k3a, Lfsr113 };

/// An MRG's two components, newest value first, or the four words of lfsr113.
using GeneratorState = std::array<std::uint32_t, 6>;

/// Some number of steps of a generator, as a matrix.
class Jump {
public:
    /// One step.
    explicit Jump(Generator generator);

    Jump repeated(std::uint64_t times) const;
    Jump doubled() const { return then(*this); }
    GeneratorState operator()(const GeneratorState& state) const;
    /// In the kernel's layout: rows of three for an MRG, and the image of each bit for lfsr113.
    const std::vector<std::uint32_t>& words() const { return m_words; }

private:
    template <class Map>
    Jump(Generator generator, const Map& map);
    Jump then(const Jump& next) const;

    Generator m_generator;
    std::vector<std::uint32_t> m_words;
};

/// The starting state of each of the first `count` streams.
std::vector<GeneratorState> streamStates(Generator generator, std::int64_t count);

/// Steps the states in turn, round and round, and writes one float or double for each step.
template <class Number>
void drawNumbers(Generator generator, std::span<GeneratorState> states, std::span<Number> numbers);

} // namespace stridescope
