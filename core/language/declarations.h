#pragma once

#include "core/language/tokens.h"

#include <map>

namespace stridescope {

/// Something that stands outside all functions. It has been delimited, but not yet understood.
struct Declaration {
    std::string name;
    int line = 0;
    TokenSpan tokens;             ///< After any `template <...>`.
    TokenSpan templateParameters; ///< With their angle brackets, or empty.

    // For a function alone.
    bool isFunction = false;
    TokenSpan head;       ///< All that comes before its name.
    TokenSpan parameters; ///< Without their brackets.
    TokenSpan tail;       ///< From there to the end of its body.

    bool headHas(std::initializer_list<std::string_view> words) const;
    bool isKernel() const { return headHas({"__global__", "kernel", "__kernel"}); }
};

/// A file's definitions by name. Only those that a kernel uses need ever be read, which is how the
/// host's code is passed over. The tokens must outlive it.
class Declarations {
public:
    /// Throws SourceError for a bracket that is not closed.
    explicit Declarations(TokenSpan tokens);

    std::vector<const Declaration*> named(const std::string& name) const;
    /// In the order of the file.
    std::vector<const Declaration*> kernels() const;

private:
    void read(Cursor& cursor);
    void addNames(const Declaration& declaration);

    std::multimap<std::string, Declaration> m_all;
};

/// A word whose brackets, such as those of __align__(16), hold no parameters.
bool isAttribute(const Token& token);
/// Passes the `<` that comes next, up to its `>`. Gives the tokens with both. Throws SourceError.
TokenSpan angleBracketed(Cursor& cursor);

} // namespace stridescope
