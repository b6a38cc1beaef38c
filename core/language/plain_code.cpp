#include "core/language/plain_code.h"

#include "core/model/strings.h"

#include <algorithm>
#include <vector>

namespace stridescope {
namespace {

bool isAsciiWordLetter(char letter) {
    const char lower = static_cast<char>(letter | 0x20);
    return (letter >= '0' && letter <= '9') || letter == '_' || (lower >= 'a' && lower <= 'z');
}

/// The length of the backslash and line end that `text` begins with, in any spelling, or 0.
std::size_t spliceAt(std::string_view text) {
    const std::size_t slash = text.starts_with('\\') ? 1 : text.starts_with("?\?/") ? 3 : 0;
    const std::size_t end =
        slash == 0 ? 0 : text.find_first_not_of(std::string_view(" \t\f\v\0", 5), slash);
    return slash > 0 && end != std::string_view::npos && text[end] == '\n' ? end + 1 : 0;
}

} // namespace

std::string plainCode(std::string_view source) {
    std::string code = withLineFeeds(source);
    for (const char* blank : {"\u00A0", "\u2002", "\u2003", "\u2007", "\u2009", "\u200B", "\u202F",
                              "\u3000", "\uFEFF"}) {
        code = replaced(code, blank, " ");
    }
    std::vector<std::string> lines;
    for (std::string_view line : split(code, '\n')) {
        const std::string_view words = trimmed(line);
        if (words.starts_with("%%writefile") || words.starts_with("%%file") ||
            words.starts_with("%%cu")) {
            line = {};
        } else if (words.ends_with('\\')) {
            // In a comment in Shift-JIS, GBK or Big5, that byte may be the end of a letter.
            const std::size_t slash = line.rfind('\\');
            const bool isLetter = line.find("//") < slash && (line[slash - 1] & 0x80) != 0;
            line = line.substr(0, isLetter ? slash : slash + 1);
        }
        lines.emplace_back(line);
    }
    return joined(lines, "\n");
}

std::string withoutIncludes(std::string_view source) {
    const std::string text = withLineFeeds(source);
    std::string flat; // With its spliced lines joined.
    std::vector<std::size_t> places;
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t splice = spliceAt(std::string_view(text).substr(at));
        if (splice == 0) {
            flat += text[at];
            places.push_back(at);
        }
        at += std::max<std::size_t>(splice, 1);
    }
    std::string safe;
    std::size_t copied = 0;
    // Only blanks can stand between # and its word, but an escape may spell one.
    bool mayBegin = false;
    bool hasEscape = false;
    bool commentFollowsHash = false;
    for (std::size_t at = 0; at < flat.size(); ++at) {
        const std::string_view before(flat.data(), at + 1);
        const std::string_view rest = std::string_view(flat).substr(at);
        const auto beginsWith = [&](std::string_view word) {
            return rest.starts_with(word) &&
                   (rest == word || !isAsciiWordLetter(rest[word.size()]));
        };
        for (const std::string_view word :
             {"include", "include_next", "import", "embed", "__include_macros"}) {
            if (mayBegin && beginsWith(word)) {
                const std::size_t end = places[at + word.size() - 1] + 1;
                safe += text.substr(copied, places[at] - copied) +
                        "error A kernel file cannot include ";
                // The splices within the word keep their lines.
                for (copied = places[at]; copied < end; ++copied) {
                    safe += text[copied] == '\n' ? "\\\n" : "";
                }
            }
        }
        if (before.ends_with('#') || before.ends_with("%:") || before.ends_with("?\?=") ||
            (commentFollowsHash && before.ends_with("*/"))) {
            // The end of "/*/" may be inside its comment.
            commentFollowsHash &= !before.ends_with("*/") || before.ends_with("/*/");
            mayBegin = true;
            hasEscape = false;
        } else if (before.ends_with("/*")) {
            commentFollowsHash |= mayBegin;
        } else if (before.ends_with('\\') || before.ends_with("?\?/")) {
            hasEscape = true;
        } else if (before.ends_with('\n') || (isAsciiWordLetter(flat[at]) && !hasEscape)) {
            mayBegin = false;
        }
    }
    return safe + text.substr(copied);
}

} // namespace stridescope
