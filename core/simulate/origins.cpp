#include "core/simulate/origins.h"

namespace stridescope::sim {
namespace {

/// The first patterns are those of whole bytes. Their numbers have a bit for each byte that is set.
constexpr Word patternsOfBytes = 16;

Word numberOfWholeBytes(Word bits) {
    Word number = 0;
    for (int byte = 0; byte < 4; ++byte) {
        number |= (bits >> 8 * byte & 255) == 255 ? 0 : 1U << byte;
    }
    return number;
}

} // namespace

Patterns::Patterns() : m_bits(std::size_t{1} << (32 - patternShift)) {
    for (Word number = 0; number < patternsOfBytes; ++number) {
        for (int byte = 0; byte < 4; ++byte) {
            m_bits[number] |= (number >> byte & 1) != 0 ? 0 : 255U << 8 * byte;
        }
    }
}

Origin Patterns::with(Origin origin, Word bits, int bytes) {
    bits &= bitsOfBytes(bytes);
    if (bits == 0 || bits == bitsOfBytes(bytes)) {
        return bits == 0 ? 0 : whole(origin);
    }
    Word number = numberOfWholeBytes(bits);
    // With no number left, the odd bits count as set, which accuses nobody.
    if (const auto next = static_cast<Word>(patternsOfBytes + m_numbers.size());
        m_bits[number] != bits && (next < m_bits.size() || m_numbers.contains(bits))) {
        number = m_numbers.try_emplace(bits, next).first->second;
        m_bits[number] = bits;
    }
    return m_bits[number] == 0 ? 0 : number << patternShift | whole(origin);
}

Origin Patterns::merged(Origin word, Origin piece, int firstByte, int bytes) {
    const Word place = bitsOfBytes(bytes) << 8 * firstByte;
    const Word added = bitsOf(piece) << 8 * firstByte & place;
    return with(added != 0 ? piece : word, (bitsOf(word) & ~place) | added);
}

bool Patterns::isPadding(Origin origin, int bytes) const {
    const Word bits = bitsOf(origin) & bitsOfBytes(bytes);
    return (origin & computedMark) == 0 && (bits & 1) == 0 &&
           (bits > bitsOfBytes(bytes) / 2 || bits == 0xFF00);
}

} // namespace stridescope::sim
