#pragma once

#include "core/language/tokens.h"
#include "core/model/keyed.h"
#include "core/model/source.h"

#include <cstdint>
#include <map>
#include <set>

namespace stridescope {

/// The macros that a header's parameters define. They win over a #define of the same name.
using Macros = Keyed<std::int64_t>;

/// C's preprocessor for one file, whose includes are ignored. `#pragma unroll N` becomes the tokens
/// `#unroll ( N )`, and other pragmas are dropped. Every member throws SourceError.
class Preprocessor {
public:
    Preprocessor(std::string_view source, Language language, const Macros& macros);

    const Tokens& tokens() const { return m_tokens; }
    /// With the macros that are defined at the end of the file.
    Tokens expanded(TokenSpan tokens);
    /// The lines of each #define and #undef that a parameter overrules.
    const std::set<int>& overruledLines() const { return m_overruledLines; }

private:
    struct Macro {
        Tokens body;
        bool takesArguments = false;
        std::vector<std::string> parameters;
        bool isFixed = false;
        bool isExpanding = false;
    };

    struct Condition {
        int line = 0;
        bool isActive = false;
        bool isSettled = false; ///< No later branch can be taken.
    };

    void readDirective(TokenSpan directive);
    void readCondition(const Token& name, Cursor& cursor);
    bool holds(const Token& name, Cursor& cursor);
    void define(Cursor& cursor, bool defines);
    bool isActive() const { return m_conditions.empty() || m_conditions.back().isActive; }
    void expandInto(TokenSpan tokens, Tokens& into);
    Tokens substituted(const Macro& macro, const Token& name, std::vector<TokenSpan> arguments);
    void spend(std::size_t tokens, int line);

    Language m_language;
    std::map<std::string, Macro> m_macros;
    std::vector<Condition> m_conditions;
    Tokens m_tokens;
    std::set<int> m_overruledLines;
    std::size_t m_spent = 0;
    int m_depth = 0;
};

} // namespace stridescope
