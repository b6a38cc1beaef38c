#pragma once

#include "core/ptx/module.h"

#include <utility>

namespace stridescope::ptx {

/// Reads the words, numbers and symbols of PTX in order. Its members throw InputError.
class Scanner {
public:
    explicit Scanner(std::string_view text) : m_rest(text) { advance(); }

    /// A word keeps its dots, as in "ld.global.f32". At the end it is empty.
    std::string_view peek() const { return m_next; }
    std::string_view next();
    bool accept(std::string_view text);
    void expect(std::string_view text);
    bool atNumber() const;
    /// A whole or a real number, with its sign.
    Operand number();
    std::int64_t integer(std::int64_t least, std::int64_t most);
    /// The text between the quotes that come next.
    std::string quoted();
    /// Passes what is left of the line of the word that was read last.
    void skipLine();
    /// Passes everything up to this symbol, and the symbol.
    void skipUntil(std::string_view symbol);
    /// A debugger's labels that it has passed since the last call.
    std::vector<std::string_view> takeLabels() { return std::exchange(m_labels, {}); }
    [[noreturn]] void fail(const std::string& what) const;

private:
    void advance();

    std::string_view m_rest;
    std::string_view m_next;
    std::vector<std::string_view> m_labels;
    int m_line = 1;
    int m_lastLine = 1;
};

} // namespace stridescope::ptx
