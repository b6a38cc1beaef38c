#include "core/ptx/scanner.h"

#include "core/model/errors.h"
#include "core/model/real_number.h"
#include "core/model/strings.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <utility>

namespace stridescope::ptx {
namespace {

bool isDecimalDigit(char letter) {
    return letter >= '0' && letter <= '9';
}

bool isInName(char letter) {
    return isDecimalDigit(letter) || ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z') ||
           letter == '_' || letter == '$' || letter == '.';
}

std::size_t lengthOfToken(std::string_view text) {
    std::size_t end = 1;
    if (text[0] == '"') {
        for (; end < text.size() && text[end] != '"'; ++end) {
            end += text[end] == '\\' ? 1 : 0;
        }
        return std::min(end + 1, text.size());
    }
    const bool isDecimal =
        isDecimalDigit(text[0]) && text.substr(0, 2).find_first_of("xXfFdD") != 1;
    while ((isInName(text[0]) || text[0] == '%') && end < text.size()) {
        const bool isExponentSign =
            isDecimal && (text[end - 1] | 0x20) == 'e' && (text[end] == '+' || text[end] == '-');
        if (text.substr(end).starts_with("::")) {
            end += 2;
        } else if (isInName(text[end]) || isExponentSign) {
            ++end;
        } else {
            break;
        }
    }
    return end;
}

std::optional<std::uint64_t> digitsIn(std::string_view text, int base) {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value)
                                                                    : std::nullopt;
}

} // namespace

void Scanner::advance() {
    const auto pass = [this](std::size_t count) {
        const std::string_view passed = m_rest.substr(0, count);
        m_line += static_cast<int>(std::ranges::count(passed, '\n'));
        m_rest.remove_prefix(passed.size());
    };
    m_lastLine = m_line;
    for (;;) {
        pass(m_rest.find_first_not_of(" \t\r\n"));
        if (m_rest.starts_with("//")) {
            pass(m_rest.find('\n'));
        } else if (m_rest.starts_with("/*")) {
            pass(std::min(m_rest.find("*/", 2), m_rest.size()) + 2);
        } else if ((m_rest.starts_with("$L__tmp") || m_rest.starts_with("$L__func_")) &&
                   m_rest.substr(lengthOfToken(m_rest)).starts_with(':')) {
            // Only debuggers use these labels, and Clang may put one in the middle of a call.
            m_labels.push_back(m_rest.substr(0, lengthOfToken(m_rest)));
            pass(m_labels.back().size() + 1);
        } else {
            break;
        }
    }
    m_next = m_rest.substr(0, m_rest.empty() ? 0 : lengthOfToken(m_rest));
    m_rest.remove_prefix(m_next.size());
}

std::string_view Scanner::next() {
    if (m_next.empty()) {
        fail("more text");
    }
    const std::string_view word = m_next;
    advance();
    return word;
}

bool Scanner::accept(std::string_view text) {
    const bool isNext = m_next == text;
    if (isNext) {
        advance();
    }
    return isNext;
}

void Scanner::expect(std::string_view text) {
    if (!accept(text)) {
        fail(inQuotes(text));
    }
}

bool Scanner::atNumber() const {
    return m_next == "-" || (!m_next.empty() && isDecimalDigit(m_next[0]));
}

Operand Scanner::number() {
    const bool isNegative = accept("-");
    std::string_view text = m_next;
    const int letter = text.size() > 2 && text[0] == '0' ? text[1] | 0x20 : 0;
    Operand number{Operand::Kind::Real};
    std::optional<std::uint64_t> bits;
    if (letter == 'f' || letter == 'd') {
        number.realBytes = letter == 'f' ? 4 : 8;
        bits = digitsIn(text.substr(2), 16);
    } else if (letter != 'x' && text.find_first_of(".eE") != std::string_view::npos) {
        const std::optional<double> real = realNumberIn(text);
        bits = real ? std::optional(std::bit_cast<std::uint64_t>(*real)) : std::nullopt;
    } else {
        number.kind = Operand::Kind::Integer;
        text.remove_suffix(text.ends_with('U') ? 1 : 0);
        bits = letter == 'x' || letter == 'b' ? digitsIn(text.substr(2), letter == 'x' ? 16 : 2)
                                              : digitsIn(text, text.starts_with('0') ? 8 : 10);
    }
    if (!bits) {
        fail("a number");
    }
    advance();
    const std::uint64_t sign = std::uint64_t{1} << (8 * number.realBytes - 1);
    number.value = static_cast<std::int64_t>(!isNegative                      ? *bits
                                             : number.is(Operand::Kind::Real) ? *bits ^ sign
                                                                              : 0 - *bits);
    return number;
}

std::int64_t Scanner::integer(std::int64_t least, std::int64_t most) {
    const Operand read = number();
    if (!read.is(Operand::Kind::Integer) || read.value < least || read.value > most) {
        fail("a whole number from " + std::to_string(least) + " to " + std::to_string(most));
    }
    return read.value;
}

std::string Scanner::quoted() {
    if (m_next.size() < 2 || !m_next.starts_with('"')) {
        fail("a text in quotes");
    }
    const std::string_view word = next();
    std::string text;
    for (std::size_t at = 1; at + 1 < word.size(); ++at) {
        const std::optional<std::uint64_t> octal =
            word[at] == '\\' ? digitsIn(word.substr(at + 1, 3), 8) : std::nullopt;
        at += octal ? 3 : word[at] == '\\' ? 1 : 0;
        text += octal ? static_cast<char>(*octal) : word[at];
    }
    return text;
}

void Scanner::skipLine() {
    for (const int line = m_lastLine; m_line == line && !m_next.empty();) {
        advance();
    }
}

void Scanner::skipUntil(std::string_view symbol) {
    while (next() != symbol) {
    }
}

void Scanner::fail(const std::string& what) const {
    throw InputError("The PTX has " + (m_next.empty() ? "its end" : inQuotes(m_next)) +
                     " where it needs " + what + ".");
}

} // namespace stridescope::ptx
