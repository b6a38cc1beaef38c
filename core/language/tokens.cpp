#include "core/language/tokens.h"

#include "core/language/plain_code.h"
#include "core/model/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace stridescope {
namespace {

bool isDigit(char letter) {
    return letter >= '0' && letter <= '9';
}

bool isInWord(char letter) {
    return isDigit(letter) || letter == '_' || ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z');
}

int depthChange(const Token& token) {
    return token.isOneOf({"(", "[", "{"}) ? 1 : token.isOneOf({")", "]", "}"}) ? -1 : 0;
}

class Lexer {
public:
    /// Joins the lines that end in a backslash, and remembers the line of each character.
    Lexer(std::string_view source, int line) {
        m_lines.reserve(source.size());
        m_offsets.reserve(source.size());
        for (std::size_t i = 0; i < source.size(); ++i) {
            if (source[i] == '\\' && source.substr(i + 1).starts_with('\n')) {
                ++i;
            } else {
                m_text += source[i];
                m_lines.push_back(line);
                m_offsets.push_back(i);
            }
            line += source[i] == '\n' ? 1 : 0;
        }
    }

    Tokens read(bool onlyHeader) const {
        Tokens tokens;
        bool startsLine = true;
        bool followsBlank = false;
        for (std::size_t at = 0; at < m_text.size();) {
            const std::string_view rest = std::string_view(m_text).substr(at);
            const auto [kind, length] = startsLine && rest.starts_with("//@")
                                            ? Piece{Token::Kind::Header, rest.find('\n')}
                                            : pieceAt(rest);
            const std::string_view text = rest.substr(0, length);
            if (kind == Token::Kind::End) {
                startsLine = startsLine || text == "\n";
            } else {
                if (!onlyHeader || kind == Token::Kind::Header) {
                    tokens.push_back({kind,
                                      std::string(text.substr(kind == Token::Kind::Header ? 3 : 0)),
                                      m_lines[at],
                                      startsLine,
                                      followsBlank,
                                      {},
                                      m_offsets[at]});
                }
                startsLine = false;
            }
            followsBlank = kind == Token::Kind::End;
            at += text.size();
        }
        return tokens;
    }

private:
    /// End stands for a blank or a comment.
    using Piece = std::pair<Token::Kind, std::size_t>;

    static std::size_t through(std::string_view text, std::string_view end, std::size_t from) {
        const std::size_t found = text.find(end, from);
        return found == std::string_view::npos ? text.size() : found + end.size();
    }

    static Piece quoted(std::string_view text) {
        std::size_t end = 1;
        for (; end < text.size() && text[end] != '\n'; end += text[end] == '\\' ? 2 : 1) {
            if (text[end] == text[0]) {
                return {text[0] == '"' ? Token::Kind::String : Token::Kind::Character, end + 1};
            }
        }
        return {Token::Kind::Odd, end};
    }

    static Piece number(std::string_view text) {
        std::size_t end = 1;
        for (; end < text.size(); ++end) {
            const char before = static_cast<char>(text[end - 1] | 0x20);
            const bool isSign =
                (text[end] == '+' || text[end] == '-') && (before == 'e' || before == 'p');
            const bool isSeparator =
                text[end] == '\'' && end + 1 < text.size() && isInWord(text[end + 1]);
            // Two dots make a range in a header.
            const bool isPoint = text[end] == '.' && !text.substr(end).starts_with("..");
            if (!isInWord(text[end]) && !isPoint && !isSign && !isSeparator) {
                break;
            }
        }
        return {Token::Kind::Number, end};
    }

    static Piece pieceAt(std::string_view text) {
        static constexpr std::array symbols{
            "<<<", ">>>", "<<=", ">>=", "...", "..", "::", "->", "++", "--", "<<", ">>", "<=", ">=",
            "==",  "!=",  "&&",  "||",  "+=",  "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##"};
        if (std::string_view(" \t\n\f\v").find(text[0]) != std::string_view::npos) {
            return {Token::Kind::End, 1};
        }
        if (text.starts_with("//") || text.starts_with("/*")) {
            return {Token::Kind::End, text[1] == '/' ? text.find('\n') : through(text, "*/", 2)};
        }
        if (const std::size_t open = text.starts_with("R\"") ? text.substr(0, 19).find('(') : 0;
            open > 0 && open != std::string_view::npos) {
            return {Token::Kind::Odd,
                    through(text, fmt::format("){}\"", text.substr(2, open - 2)), open)};
        }
        if (text[0] == '"' || text[0] == '\'') {
            return quoted(text);
        }
        if (isDigit(text[0]) || (text[0] == '.' && text.size() > 1 && isDigit(text[1]))) {
            return number(text);
        }
        if (isInWord(text[0])) {
            return {Token::Kind::Word, std::ranges::find_if_not(text, isInWord) - text.begin()};
        }
        for (const char* symbol : symbols) {
            if (text[0] == symbol[0] && text.starts_with(symbol)) {
                return {Token::Kind::Symbol, std::string_view(symbol).size()};
            }
        }
        if (text[0] > ' ' && text[0] < '\x7f') {
            return {Token::Kind::Symbol, 1};
        }
        const auto continues = [](char byte) { return (byte & 0xC0) == 0x80; };
        return {Token::Kind::Odd,
                std::find_if_not(text.begin() + 1, text.end(), continues) - text.begin()};
    }

    std::string m_text;
    std::vector<int> m_lines;
    std::vector<std::size_t> m_offsets;
};

} // namespace

bool Token::isOneOf(std::initializer_list<std::string_view> texts) const {
    return std::ranges::any_of(texts, [this](std::string_view other) { return is(other); });
}

Tokens tokenize(std::string_view source, int firstLine) {
    return Lexer(plainCode(source), firstLine).read(false);
}

Tokens headerTokens(std::string_view source) {
    return Lexer(plainCode(source), 1).read(true);
}

std::string spelled(TokenSpan tokens) {
    std::string text;
    for (const Token& token : tokens) {
        text.append(token.followsBlank && !text.empty() ? " " : "").append(token.text);
    }
    return text;
}

std::vector<TokenSpan> splitAtCommas(TokenSpan tokens) {
    std::vector<TokenSpan> parts;
    for (Cursor cursor(tokens); !tokens.empty() && (parts.empty() || cursor.accept(","));) {
        parts.push_back(cursor.until({","}));
    }
    return parts;
}

Cursor::Cursor(TokenSpan tokens, int line)
    : m_tokens(tokens), m_end{.line = tokens.empty() ? line : tokens.back().line} {}

const Token& Cursor::peek(std::size_t ahead) const {
    return m_position + ahead < m_tokens.size() ? m_tokens[m_position + ahead] : m_end;
}

const Token& Cursor::next() {
    if (atEnd()) {
        fail("Something is missing at the end.");
    }
    return m_tokens[m_position++];
}

bool Cursor::accept(std::string_view text) {
    const bool found = peek().is(text);
    m_position += found ? 1 : 0;
    return found;
}

const Token& Cursor::expect(std::string_view text) {
    if (!peek().is(text)) {
        // What was forgotten belongs on the line before.
        if (text == ";" && m_position > 0 && m_tokens[m_position - 1].line < peek().line) {
            throw SourceError(m_tokens[m_position - 1].line,
                              "A semicolon is missing at the end of this line.");
        }
        failExpecting(inQuotes(text));
    }
    return next();
}

const Token& Cursor::expectWord(std::string_view what) {
    if (!peek().isWord()) {
        failExpecting(what);
    }
    return next();
}

void Cursor::expectEnd() const {
    if (!atEnd()) {
        failExpecting("nothing more");
    }
}

TokenSpan Cursor::bracketed() {
    const Token& open = next();
    const TokenSpan inside = until({")", "]", "}"});
    if (!accept(open.is("(") ? ")" : open.is("[") ? "]" : "}")) {
        throw SourceError(open.line, "The bracket " + inQuotes(open.text) + " is not closed.");
    }
    return inside;
}

TokenSpan Cursor::until(std::initializer_list<std::string_view> ends) {
    const std::size_t first = m_position;
    for (int depth = 0; !atEnd() && (depth > 0 || !peek().isOneOf(ends)); ++m_position) {
        depth += depthChange(peek());
    }
    return m_tokens.subspan(first, m_position - first);
}

void Cursor::fail(const std::string& message) const {
    throw SourceError(peek().line, message);
}

void Cursor::failExpecting(std::string_view what) const {
    const Token& found = peek();
    if (found.kind == Token::Kind::Odd && (found.text[0] & 0x80) != 0) {
        fail(fmt::format("This line holds {}, which is not plain ASCII. Type it again.",
                         inQuotes(found.text)));
    }
    fail(fmt::format("Expected {}, but found {}.", what,
                     atEnd() ? "nothing" : inQuotes(found.text)));
}

Nesting::Nesting(int& depth, int line) : m_depth(depth) {
    constexpr int deepest = 128;
    if (depth == deepest) {
        throw SourceError(line, fmt::format("This is nested more than {} levels deep.", deepest));
    }
    ++depth;
}

} // namespace stridescope
