#pragma once

#include "core/model/errors.h"

#include <span>
#include <string_view>

// The words and symbols of a kernel file, in CUDA or in OpenCL C.

namespace stridescope {

struct Token {
    enum class Kind {
        Word,
        Number,
        String,
        Character,
        Symbol,
        Odd,    ///< No language has it, which matters only if a kernel holds it.
        Header, ///< What follows //@ on its line.
        End,
    };

    Kind kind = Kind::End;
    std::string text;
    int line = 0;
    bool startsLine = false;
    bool followsBlank = false;
    std::string macro;      ///< The macro in the source that it came from, if any.
    std::size_t offset = 0; ///< In the plain code.

    bool is(std::string_view other) const { return text == other && kind != Kind::Header; }
    bool isWord() const { return kind == Kind::Word; }
    bool isOneOf(std::initializer_list<std::string_view> texts) const;
};

using Tokens = std::vector<Token>;
using TokenSpan = std::span<const Token>;

/// It never fails, because the host's code may hold anything.
Tokens tokenize(std::string_view source, int firstLine = 1);
/// Those of the kind Header alone, which is much quicker.
Tokens headerTokens(std::string_view source);
/// With a blank wherever the source had one.
std::string spelled(TokenSpan tokens);
/// Splits at the commas that are outside all brackets. No tokens give no parts.
std::vector<TokenSpan> splitAtCommas(TokenSpan tokens);

/// Reads tokens in order. Its members throw SourceError.
class Cursor {
public:
    /// `line` is for an error where there are no tokens.
    explicit Cursor(TokenSpan tokens = {}, int line = 0);

    const Token& peek(std::size_t ahead = 0) const;
    const Token& next();
    bool atEnd() const { return m_position == m_tokens.size(); }
    bool accept(std::string_view text);
    const Token& expect(std::string_view text);
    const Token& expectWord(std::string_view what);
    void expectEnd() const;
    /// Passes the bracket that comes next, up to its partner, and gives what is between them.
    TokenSpan bracketed();
    /// Passes the tokens before the first of `ends` that is outside all brackets, or all of them.
    TokenSpan until(std::initializer_list<std::string_view> ends);
    TokenSpan rest() const { return m_tokens.subspan(m_position); }

    [[noreturn]] void fail(const std::string& message) const;
    /// Says that `what` should come next, and what does.
    [[noreturn]] void failExpecting(std::string_view what) const;

private:
    TokenSpan m_tokens;
    std::size_t m_position = 0;
    Token m_end;
};

/// Bounds a recursive parser's depth, so that no input can overflow the stack.
class Nesting {
public:
    Nesting(int& depth, int line);
    ~Nesting() { --m_depth; }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;

private:
    int& m_depth;
};

} // namespace stridescope
