#pragma once

#include "core/simulate/lanes.h"

#include <unordered_map>
#include <vector>

namespace stridescope::sim {

/// Says where a word's unset bits came from, as a place among its block's unset reads. Above that
/// stands the number of their pattern, which is 0 if all are unset. A set word has the origin 0.
using Origin = Word;
constexpr int patternShift = 20;
constexpr Origin neverWritten = (Origin{1} << patternShift) - 1;

/// Marks bits that were computed from unset ones, so they are no padding.
constexpr Origin computedMark = Origin{1} << (patternShift - 1);

/// The place among the unset reads, from 1.
constexpr std::size_t readOf(Origin origin) {
    return origin & (computedMark - 1);
}

/// The same origin, for a word of which every bit is unset.
constexpr Origin whole(Origin origin) {
    return origin & neverWritten;
}

constexpr Word bitsOfBytes(int count) {
    return count >= 4 ? ~Word{0} : (Word{1} << 8 * count) - 1;
}

/// The patterns of unset bits that one block has met.
class Patterns {
public:
    Patterns();

    Word bitsOf(Origin origin) const { return origin == 0 ? 0 : m_bits[origin >> patternShift]; }
    /// For a value of so many bytes, with these unset bits.
    Origin with(Origin origin, Word bits, int bytes = 4);
    /// For some bytes of a word, as a value of their own.
    Origin pieceOf(Origin word, int firstByte, int bytes) {
        return with(word, bitsOf(word) >> 8 * firstByte, bytes);
    }
    /// For a word once a narrower value has been put into it.
    Origin merged(Origin word, Origin piece, int firstByte, int bytes);
    /// Whether they lie where a struct has gaps: after a member, or after its last bit field.
    bool isPadding(Origin origin, int bytes) const;
    void clear() { m_numbers.clear(); }

private:
    std::vector<Word> m_bits;
    std::unordered_map<Word, Word> m_numbers; ///< Of those that are not whole bytes.
};

} // namespace stridescope::sim
