#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Cells and numbers, as spreadsheets and people write them.

namespace stridescope {

struct CsvRow {
    std::size_t line = 0;           ///< Where it starts, from 1.
    std::vector<std::string> cells; ///< Without blanks around them, or empty ones at the end.
};

class CsvReader {
public:
    explicit CsvReader(std::string_view text) : m_rest(text) {}

    bool atEnd() const { return m_rest.empty(); }
    /// Throws InputError for a quote that is never closed.
    CsvRow next(char separator);
    /// The next line alone, whatever its quotes: for what stands above a header.
    std::string_view peekLine() const { return m_rest.substr(0, m_rest.find_first_of("\r\n")); }
    void skipLine();
    std::size_t line() const { return m_line; }

private:
    std::string quotedCell(std::size_t firstLine);

    std::string_view m_rest;
    std::size_t m_line = 1;
};

/// A number whose decimal mark is `mark`, with or without marks between its thousands.
std::optional<double> spreadsheetNumber(std::string_view cell, char mark);

} // namespace stridescope
