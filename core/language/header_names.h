#pragma once

#include "core/language/formula.h"
#include "core/model/device_info.h"
#include "core/model/keyed.h"

// The names that a header's expressions can use.

namespace stridescope {

/// They come first among a formula's values, and are macros too.
inline constexpr std::array factNames{"DEVICE_IS_CPU", "DEVICE_IS_NVIDIA", "DEVICE_UNITS",
                                      "DEVICE_ARRAY_BYTES"};

std::vector<std::int64_t> valuesOf(const DeviceFacts& facts);

/// The abbreviations of a header: its let lines, and the words of its choices.
class Abbreviations {
public:
    /// Reads what follows "let NAME". Throws SourceError.
    void read(const std::string& name, Cursor& cursor);
    /// Unless the word already has a meaning.
    void addWord(const std::string& word, std::size_t place);
    bool hasLet(const std::string& name) const { return m_lets.contains(name); }

    /// A word of a choice gives way to any of `names`. Throws SourceError.
    Formula formula(TokenSpan tokens, int line, const std::vector<std::string>& names) const;

private:
    struct Let {
        std::vector<std::string> parameters;
        Tokens body;
    };

    Tokens expanded(TokenSpan tokens, int line, int& depth) const;

    Keyed<Let> m_lets;
    Keyed<std::size_t> m_words;
};

} // namespace stridescope
