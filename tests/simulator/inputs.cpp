#include "tests/simulator/inputs.h"

#include "tests/simulator/dice.h"

#include <algorithm>
#include <array>
#include <map>

namespace stridescope::simtest {
namespace {

using Long = std::uint64_t;

constexpr int edgeCount = 48;

constexpr Long lowBits(int count) {
    return count >= 64 ? ~Long{0} : (Long{1} << count) - 1;
}

/// The numbers of one type, or of one half of a pair. An integer has no fraction.
struct Format {
    int bits = 32;
    int fractionBits = 0;

    int mostField() const { return (1 << (bits - 1 - fractionBits)) - 1; }
    Long sign() const { return Long{1} << (bits - 1); }
    /// Two to this power, or the nearest that is normal.
    Long power(int exponent) const {
        return static_cast<Long>(std::clamp(mostField() / 2 + exponent, 1, mostField() - 1))
               << fractionBits;
    }
};

Format formatOf(const std::string& type) {
    return type.starts_with("f16")    ? Format{16, 10}
           : type.starts_with("bf16") ? Format{16, 7}
           : type == "f32"            ? Format{32, 23}
           : type == "f64"            ? Format{64, 52}
                                      : Format{bitsIn(type)};
}

Words integerEdges(Format format) {
    const Long top = format.sign();
    const Long middle = Long{1} << format.bits / 2;
    Words edges{0,
                4,
                5,
                8,
                15,
                16,
                17,
                24,
                31,
                32,
                33,
                63,
                64,
                65,
                127,
                255,
                256,
                257,
                top,
                0x800000,
                0x5555555555555555,
                0xAAAAAAAAAAAAAAAA,
                0x0123456789ABCDEF,
                0x80FF7F0180FF7F01};
    for (const Long each :
         Words{1, 2, 3, 7, 128, 129, middle - 1, middle, middle / 2, top - 1, top - 2, top / 2}) {
        edges.insert(edges.end(), {each, 0 - each});
    }
    return edges;
}

Words realEdges(Format format) {
    const int fraction = format.fractionBits;
    const Long least = Long{1} << fraction;
    const Long half = least / 2;
    const Long infinity = static_cast<Long>(format.mostField()) << fraction;
    const Long one = format.power(0);
    // Added to 1, the first makes a tie and the second just misses one.
    const Long tie = format.power(-fraction - 1);
    Words edges;
    for (const Long each : Words{0,
                                 1,
                                 half,
                                 least - 1,
                                 least,
                                 least + 1,
                                 tie,
                                 tie + 1,
                                 format.power(-1),
                                 one - 1,
                                 one,
                                 one + 1,
                                 one + half,
                                 format.power(1) + half / 2,
                                 format.power(1) + half,
                                 format.power(fraction) - 1,
                                 format.power(31),
                                 format.power(32),
                                 format.power(63),
                                 format.power(64),
                                 infinity - 1,
                                 infinity,
                                 infinity + 1,
                                 infinity + half}) {
        edges.insert(edges.end(), {each, each | format.sign()});
    }
    return edges;
}

/// Random bits that often end in a tie, or next to one.
Long randomDigits(Dice& dice, int count) {
    const Long digits = dice.next();
    const int place = dice.below(count);
    const int way = dice.below(6);
    const Long tie = (digits | 1) << place;
    return (way == 0   ? tie
            : way == 1 ? tie + 1
            : way == 2 ? tie - 1
            : way == 3 ? ~Long{0} << place
                       : digits) &
           lowBits(count);
}

Long randomValue(Dice& dice, Format format) {
    if (dice.oneIn(5)) {
        return dice.next();
    }
    const bool isNegative = dice.oneIn(2);
    if (format.fractionBits == 0) {
        const int width = 1 + dice.below(format.bits);
        const Long magnitude = randomDigits(dice, width);
        return isNegative ? 0 - magnitude : magnitude;
    }
    // Where the range of a narrower type or of an integer ends.
    constexpr std::array exponents{0,  0,   0,    0,   0,   3,   7,    15,   23,   31,   52,
                                   63, 127, 1023, -14, -20, -24, -126, -133, -149, -1022};
    const int exponent = dice.among(exponents);
    const Long power = format.power(exponent + dice.below(5) - 2);
    const bool isSubnormal = dice.oneIn(16);
    return (isNegative ? format.sign() : 0) | (isSubnormal ? 0 : power) |
           randomDigits(dice, format.fractionBits);
}

Words columnOf(const std::string& type, std::size_t place, std::size_t sources) {
    const Format format = formatOf(type);
    const Words edges = format.fractionBits == 0 ? integerEdges(format) : realEdges(format);
    const int edgeRows = sources > 1 ? edgeCount * edgeCount : edgeCount;
    Dice dice(place);
    const auto anyValue = [&](int odds) {
        return dice.oneIn(odds) ? dice.among(edges) : randomValue(dice, format);
    };
    Words column;
    for (int row = 0; row < rowsFor(sources); ++row) {
        Long value = row >= edgeRows ? anyValue(8)
                     : place > 1     ? anyValue(2)
                                     : edges.at(place == 0 ? row % edgeCount : row / edgeCount);
        value &= lowBits(format.bits);
        column.push_back(type.ends_with("x2") ? value | (anyValue(3) & 0xFFFF) << 16 : value);
    }
    return column;
}

} // namespace

int bitsIn(const std::string& type) {
    return type == "pred"         ? 1
           : type.ends_with("x2") ? 32
                                  : std::stoi(type.substr(type.find_first_of("1368")));
}

int rowsFor(std::size_t sources) {
    return sources > 1 ? 3072 : sources == 1 ? 1024 : 256;
}

std::shared_ptr<const Words> inputsFor(const std::vector<std::string>& types) {
    static std::map<std::vector<std::string>, std::shared_ptr<const Words>> known;
    std::shared_ptr<const Words>& inputs = known[types];
    if (!inputs) {
        Words all(std::max<std::size_t>(rowsFor(types.size()) * types.size(), 1));
        for (std::size_t place = 0; place < types.size(); ++place) {
            const Words column = columnOf(types[place], place, types.size());
            for (std::size_t row = 0; row < column.size(); ++row) {
                all[row * types.size() + place] = column[row];
            }
        }
        inputs = std::make_shared<const Words>(std::move(all));
    }
    return inputs;
}

} // namespace stridescope::simtest
