#include "core/experiments/bandwidth/generators.h"

#include <type_traits>

namespace stridescope {
namespace {

using enum Generator;

constexpr std::array<std::int64_t, 2> moduliOf(Generator generator) {
    return generator == Mrg31k3p ? std::array<std::int64_t, 2>{2147483647, 2147462579}
                                 : std::array<std::int64_t, 2>{4294967087, 4294944443};
}

constexpr std::uint32_t tausworthe(std::uint32_t z, int k, int q, int s) {
    return ((z & (~0U << (32 - k))) << s) ^ (((z << q) ^ z) >> (k - s));
}

/// Steps, and gives z.
template <Generator Which>
inline std::uint32_t advance(GeneratorState& s) {
    if constexpr (Which == Lfsr113) {
        s = {tausworthe(s[0], 31, 6, 18),
             tausworthe(s[1], 29, 2, 2),
             tausworthe(s[2], 28, 13, 7),
             tausworthe(s[3], 25, 3, 13),
             0,
             0};
        return s[0] ^ s[1] ^ s[2] ^ s[3];
    } else {
        constexpr std::uint64_t m1 = moduliOf(Which)[0];
        constexpr std::uint64_t m2 = moduliOf(Which)[1];
        constexpr bool small = Which == Mrg31k3p;
        const auto x = static_cast<std::uint32_t>(
            (small ? 4194304ULL * s[1] + 129ULL * s[2] : 1403580ULL * s[1] + 810728 * (m1 - s[2])) %
            m1);
        const auto y = static_cast<std::uint32_t>(
            (small ? 32768ULL * s[3] + 32769ULL * s[5] : 527612ULL * s[3] + 1370589 * (m2 - s[5])) %
            m2);
        s = {x, s[0], s[1], y, s[3], s[4]};
        // Without a branch, which would be mispredicted half the time.
        return x - y + static_cast<std::uint32_t>(x <= y) * static_cast<std::uint32_t>(m1);
    }
}

template <Generator Which, class Number>
void draw(std::span<GeneratorState> states, std::span<Number> numbers) {
    static constexpr std::array scales{0x1p-31, 2.328306549295727688e-10, 1 / 4294967297.0};
    const auto unitNumber = [](std::uint32_t z) {
        if constexpr (std::is_same_v<Number, double>) {
            return z * scales[static_cast<std::size_t>(Which)];
        } else {
            return (static_cast<float>(z >> (Which == Mrg31k3p ? 8 : 9)) + 0.5F) * 0x1p-23F;
        }
    };
    if (states.size() == 1) {
        // A copy can stay in registers, which is what a program with one stream would get.
        GeneratorState state = states.front();
        for (Number& number : numbers) {
            number = unitNumber(advance<Which>(state));
        }
        states.front() = state;
        return;
    }
    std::size_t stream = 0;
    for (Number& number : numbers) {
        number = unitNumber(advance<Which>(states[stream]));
        stream = stream + 1 == states.size() ? 0 : stream + 1;
    }
}

} // namespace

template <class Number>
void drawNumbers(Generator generator, std::span<GeneratorState> states, std::span<Number> numbers) {
    constexpr std::array draws{draw<Mrg31k3p, Number>, draw<Mrg32k3a, Number>,
                               draw<Lfsr113, Number>};
    draws.at(static_cast<std::size_t>(generator))(states, numbers);
}

template void drawNumbers(Generator, std::span<GeneratorState>, std::span<double>);
template void drawNumbers(Generator, std::span<GeneratorState>, std::span<float>);

/// The matrix of a linear map is what it does to each unit vector.
template <class Map>
Jump::Jump(Generator generator, const Map& map)
    : m_generator(generator), m_words(generator == Lfsr113 ? 128 : 18) {
    if (generator == Lfsr113) {
        for (std::size_t bit = 0; bit < 32; ++bit) {
            const std::uint32_t unit = 1U << bit;
            const GeneratorState image = map(GeneratorState{unit, unit, unit, unit});
            for (std::size_t word = 0; word < 4; ++word) {
                m_words[32 * word + bit] = image[word];
            }
        }
        return;
    }
    for (std::size_t column = 0; column < 3; ++column) {
        GeneratorState unit{};
        unit[column] = unit[3 + column] = 1;
        const GeneratorState image = map(unit);
        for (std::size_t row = 0; row < 6; ++row) {
            m_words[3 * row + column] = image[row];
        }
    }
}

Jump::Jump(Generator generator)
    : Jump(generator, [generator](GeneratorState state) {
          std::array<float, 1> unused{};
          drawNumbers<float>(generator, {&state, 1}, unused);
          return state;
      }) {}

Jump Jump::then(const Jump& next) const {
    return {m_generator, [&](const GeneratorState& state) { return next((*this)(state)); }};
}

Jump Jump::repeated(std::uint64_t times) const {
    Jump total(m_generator, [](const GeneratorState& state) { return state; });
    for (Jump power = *this; times > 0; times /= 2, power = power.doubled()) {
        if (times % 2 == 1) {
            total = total.then(power);
        }
    }
    return total;
}

GeneratorState Jump::operator()(const GeneratorState& state) const {
    GeneratorState next{};
    if (m_generator == Lfsr113) {
        for (std::size_t i = 0; i < m_words.size(); ++i) {
            next[i / 32] ^= (state[i / 32] >> (i % 32) & 1) * m_words[i];
        }
        return next;
    }
    for (std::size_t row = 0; row < 6; ++row) {
        const std::uint64_t modulus = moduliOf(m_generator)[row / 3];
        std::uint64_t sum = 0;
        for (std::size_t k = 0; k < 3; ++k) {
            // Both factors are below the modulus, so there is room for the sum so far.
            sum = (sum + std::uint64_t{m_words[3 * row + k]} * state[row / 3 * 3 + k]) % modulus;
        }
        next[row] = static_cast<std::uint32_t>(sum);
    }
    return next;
}

std::vector<GeneratorState> streamStates(Generator generator, std::int64_t count) {
    constexpr std::array spacingMagnitudes{134, 127, 90};
    Jump spacing(generator);
    for (int i = 0; i < spacingMagnitudes.at(static_cast<std::size_t>(generator)); ++i) {
        spacing = spacing.doubled();
    }
    std::vector<GeneratorState> states(count);
    states.front().fill(generator == Lfsr113 ? 987654321 : 12345);
    for (std::size_t i = 1; i < states.size(); ++i) {
        states[i] = spacing(states[i - 1]);
    }
    return states;
}

} // namespace stridescope
