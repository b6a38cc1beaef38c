#include "core/model/terms.h"

#include <algorithm>

namespace stridescope {
namespace {

struct Pair {
    std::string_view openCl;
    std::string_view cuda;
};

/// A plural follows from its singular. "Block" alone would clash with the blocks of an array.
constexpr std::array<Pair, 13> pairs{{
    {"work-item", "thread"},
    {"Work-item", "Thread"},
    {"per work-group", "per block"},
    {"work-group size", "block size"},
    {"Work-group size", "Block size"},
    {"work-group", "thread block"},
    {"Work-group", "Thread block"},
    {"SIMD group size", "warp size"},
    {"SIMD group", "warp"},
    {"local memory", "shared memory"},
    {"Local memory", "Shared memory"},
    {"compute unit", "multiprocessor"},
    {"Compute unit", "Multiprocessor"},
}};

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

} // namespace

std::string inTerms(std::string_view prose, Terms terms) {
    if (terms == Terms::OpenCl) {
        return std::string(prose);
    }
    std::string text;
    while (!prose.empty()) {
        const auto* pair = std::ranges::find_if(pairs, [&](const Pair& each) {
            return prose.starts_with(each.openCl) && endsWord(prose.substr(each.openCl.size()));
        });
        if (pair != pairs.end() && (text.empty() || !joinsName(text.back()))) {
            const bool startsSentence = text.empty() || text.ends_with(". ");
            text += pair->cuda;
            // An abbreviation has capitals anywhere, but its translation only at the start.
            if (startsSentence && prose.starts_with("SIMD")) {
                text[text.size() - pair->cuda.size()] = 'W';
            }
            prose.remove_prefix(pair->openCl.size());
            continue;
        }
        const std::size_t close = prose[0] == '"' ? prose.find('"', 1) : std::string::npos;
        const std::size_t length = close == std::string::npos ? 1 : close + 1;
        text += prose.substr(0, length);
        prose.remove_prefix(length);
    }
    return text;
}

} // namespace stridescope
