#include "core/formats/csv_reader.h"

#include "core/model/errors.h"
#include "core/model/real_number.h"
#include "core/model/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace stridescope {

namespace {

bool isDigits(std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

/// The digits of a whole number whose groups of three are set apart in one way throughout.
std::optional<std::string> ungrouped(std::string_view whole, char mark) {
    const std::array<std::string_view, 6> separators{
        mark == '.' ? "," : ".", " ", "'", "\u00A0", "\u202F", "\u2019"};
    if (isDigits(whole)) {
        return std::string(whole);
    }
    for (const std::string_view separator : separators) {
        const std::size_t first = whole.find(separator);
        std::string digits(whole.substr(0, first));
        std::string_view rest = whole.substr(digits.size());
        while (rest.starts_with(separator) && rest.size() >= separator.size() + 3) {
            digits += rest.substr(separator.size(), 3);
            rest.remove_prefix(separator.size() + 3);
        }
        if (first >= 1 && first <= 3 && rest.empty() && isDigits(digits) && digits[0] != '0') {
            return digits;
        }
    }
    return std::nullopt;
}

} // namespace

void CsvReader::skipLine() {
    m_rest.remove_prefix(peekLine().size());
    m_rest.remove_prefix(m_rest.starts_with("\r\n") ? 2 : m_rest.empty() ? 0 : 1);
    ++m_line;
}

std::string CsvReader::quotedCell(std::size_t firstLine) {
    std::string cell;
    while (m_rest.starts_with('"')) {
        const std::size_t end = m_rest.find('"', 1);
        if (end == std::string_view::npos) {
            throw InputError(fmt::format(
                "line {}: a quote is never closed, so the file may be cut short", firstLine));
        }
        cell += m_rest.substr(1, end - 1);
        m_rest.remove_prefix(end + 1);
        cell += m_rest.starts_with('"') ? "\"" : "";
    }
    m_line += std::ranges::count(cell, '\n');
    return cell;
}

CsvRow CsvReader::next(char separator) {
    constexpr std::size_t mostCells = 1000;
    const std::string ends{separator, '\r', '\n'};
    CsvRow row{m_line};
    for (bool more = true; more;) {
        if (row.cells.size() == mostCells) {
            throw InputError(fmt::format("line {} has more than {} cells", row.line, mostCells));
        }
        m_rest.remove_prefix(std::min(m_rest.find_first_not_of(' '), m_rest.size()));
        std::string cell = quotedCell(row.line);
        const std::string_view plain = m_rest.substr(0, m_rest.find_first_of(ends));
        m_rest.remove_prefix(plain.size());
        row.cells.emplace_back(trimmed(cell.append(plain)));
        more = m_rest.starts_with(separator);
        m_rest.remove_prefix(more ? 1 : 0);
    }
    skipLine();
    while (!row.cells.empty() && row.cells.back().empty()) {
        row.cells.pop_back();
    }
    return row;
}

std::optional<double> spreadsheetNumber(std::string_view cell, char mark) {
    cell.remove_prefix(cell.starts_with('+') ? 1 : 0);
    const std::string_view mantissa = cell.substr(0, cell.find_first_of("eE"));
    const std::string_view whole = mantissa.substr(0, mantissa.find(mark));
    const std::string_view fraction = mantissa.substr(std::min(whole.size() + 1, mantissa.size()));
    const std::optional<std::string> digits =
        whole.empty() && !fraction.empty() ? "0" : ungrouped(whole, mark);
    if (!digits || !(fraction.empty() || isDigits(fraction))) {
        return std::nullopt;
    }
    return realNumberIn(fmt::format("{}.{}0{}", *digits, fraction, cell.substr(mantissa.size())));
}

} // namespace stridescope
