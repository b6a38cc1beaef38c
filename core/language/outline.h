#pragma once

#include "core/language/tokens.h"
#include "core/model/source.h"

#include <set>

// Where the parts of a file begin and end, from its words alone. Only the compiler knows what they
// mean.

namespace stridescope {

struct Directive {
    TokenSpan tokens; ///< From its #.

    bool is(std::string_view word) const { return tokens.size() > 2 && tokens[1].is(word); }
    /// What an #include names, without its quotes or brackets. Otherwise it is empty.
    std::string includedName() const;
};

/// Something that stands outside all functions and classes.
struct OutlineItem {
    TokenSpan tokens;
    std::string name;
    std::string scope; ///< Its namespaces, as in "a::b::".
    bool isKernel = false;
    bool isForDevice = false; ///< Some part of it is marked so.
    // For the definition of a function alone.
    TokenSpan parameters;
    TokenSpan body; ///< With its braces.

    bool has(std::string_view word) const;
};

class FileOutline {
public:
    /// `text` must be plain code.
    explicit FileOutline(std::string text);
    FileOutline(const FileOutline&) = delete;
    FileOutline& operator=(const FileOutline&) = delete;

    const std::string& text() const { return m_text; }
    const Tokens& code() const { return m_code; }
    const std::vector<Directive>& directives() const { return m_directives; }

private:
    std::string m_text;
    Tokens m_code;
    Tokens m_ofDirectives;
    std::vector<Directive> m_directives;
};

/// `deviceWords` are those that mark device code, with the macros that stand for them.
std::vector<OutlineItem> itemsOf(TokenSpan code, const std::set<std::string>& deviceWords);
/// The last word of a declaration that is outside its brackets and before its default.
std::string nameDeclaredBy(TokenSpan declaration);
/// Whether this code defines `main`, and so is a program.
bool hasMain(std::string_view text);
/// A word whose brackets, such as those of __align__(16), hold no parameters.
bool isAttribute(const Token& token);
/// Whether this is a #define or an #undef of one of these macros.
bool isOverruled(const Directive& directive, const std::vector<std::string>& macros);
/// Puts blanks in place of these tokens, so that everything else keeps its line and column.
void blankOut(std::string& text, TokenSpan tokens);

} // namespace stridescope
