#include "core/model/terms.h"

#include "core/model/strings.h"

#include <algorithm>

namespace stridescope {
namespace {

struct Pair {
    std::string_view openCl;
    std::string_view cuda;
};

/// A plural follows from its singular. "Block" alone would clash with the blocks of an array.
constexpr std::array<Pair, 8> pairs{{
    {"work-item", "thread"},
    {"per work-group", "per block"},
    {"work-group size", "block size"},
    {"work-group", "thread block"},
    {"simd group size", "warp size"},
    {"simd group", "warp"},
    {"local memory", "shared memory"},
    {"compute unit", "multiprocessor"},
}};
constexpr std::string_view placeholderEnd = "⟧";

bool isLetterOrDigit(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           (letter >= '0' && letter <= '9');
}

bool joinsName(char letter) {
    return isLetterOrDigit(letter) || std::string_view("/\\_-").find(letter) != std::string::npos;
}

/// Whether a term that is followed by this text, or by the s of its plural, ends there.
bool endsWord(std::string_view rest) {
    rest.remove_prefix(rest.starts_with('s') ? 1 : 0);
    const bool hasEnding = rest.size() > 1 && rest[0] == '.' && isLetterOrDigit(rest[1]);
    return rest.empty() || (!joinsName(rest[0]) && !hasEnding);
}

/// The term that a text begins with, in any case, or null.
const Pair* termAt(std::string_view text) {
    const auto* pair = std::ranges::find_if(pairs, [&](const Pair& each) {
        return !text.empty() && (text[0] | ' ') == each.openCl[0] &&
               lowerCase(text.substr(0, each.openCl.size())) == each.openCl &&
               endsWord(text.substr(each.openCl.size()));
    });
    return pair == pairs.end() ? nullptr : pair;
}

} // namespace

std::string inTerms(std::string_view text, Terms terms) {
    std::string filled;
    for (std::size_t at = 0; (at = text.find(placeholderStart)) != std::string::npos;) {
        filled += text.substr(0, at);
        text.remove_prefix(at + placeholderStart.size());
        const Pair* pair = termAt(text);
        if (!pair || !text.substr(pair->openCl.size()).starts_with(placeholderEnd)) {
            filled += placeholderStart;
            continue;
        }
        std::string word(terms == Terms::Cuda ? pair->cuda : text.substr(0, pair->openCl.size()));
        // An abbreviation has capitals anywhere, but its translation only at the start.
        const bool hasCapital =
            text.starts_with("SIMD") ? filled.empty() || filled.ends_with(". ") : text[0] <= 'Z';
        word[0] = hasCapital ? static_cast<char>(word[0] & ~' ') : word[0];
        filled += word;
        text.remove_prefix(pair->openCl.size() + placeholderEnd.size());
    }
    return filled.append(text);
}

std::string withPlaceholders(std::string_view prose) {
    const std::string plain = inTerms(prose);
    std::string text;
    for (std::string_view rest = plain; !rest.empty();) {
        const Pair* pair = text.empty() || !joinsName(text.back()) ? termAt(rest) : nullptr;
        const std::size_t close = rest[0] == '"' ? rest.find('"', 1) : std::string::npos;
        const std::size_t length = pair                         ? pair->openCl.size()
                                   : close == std::string::npos ? 1
                                                                : close + 1;
        text.append(pair ? placeholderStart : "")
            .append(rest.substr(0, length))
            .append(pair ? placeholderEnd : "");
        rest.remove_prefix(length);
    }
    return text;
}

} // namespace stridescope
