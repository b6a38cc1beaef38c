#include "ui/widgets/html_table.h"

#include "ui/state/strings.h"

namespace stridescope {

QString htmlTable(std::span<const std::vector<std::string>> rows, int pixels,
                  std::span<const double> shares) {
    if (rows.empty()) {
        return {};
    }
    std::vector<bool> used(rows.front().size());
    for (std::size_t column = 0; column < used.size(); ++column) {
        used[column] = std::any_of(rows.begin() + 1, rows.end(),
                                   [&](const auto& cells) { return !cells[column].empty(); });
    }
    QString text =
        QString("<table cellspacing='0' cellpadding='2' width='100%' style='font-size:%1px'>")
            .arg(pixels);
    for (std::size_t row = 0; row < rows.size(); ++row) {
        // A grey that lets the paper through suits both themes.
        text += row == 0       ? "<thead><tr bgcolor='#40808890'>"
                : row % 2 == 0 ? "<tr bgcolor='#18808890'>"
                               : "<tr>";
        for (std::size_t column = 0; column < rows[row].size(); ++column) {
            if (used[column]) {
                text += (row == 0 ? "<th" : "<td") +
                        (row > 0 || shares.empty()
                             ? ""
                             : QString(" width='%1%'").arg(100 * shares[column])) +
                        " align='right'>" + html(rows[row][column]) +
                        (row == 0 ? "</th>" : "</td>");
            }
        }
        text += row == 0 ? "</tr></thead>" : "</tr>";
    }
    return text + "</table>";
}

QString turnedHtmlTable(std::span<const std::vector<std::string>> rows, int pixels) {
    std::vector<std::vector<std::string>> turned(rows.empty() ? 0 : rows.front().size());
    for (const std::vector<std::string>& row : rows) {
        for (std::size_t column = 0; column < turned.size(); ++column) {
            turned[column].push_back(row[column]);
        }
    }
    std::erase_if(turned, [](const auto& cells) {
        return std::all_of(cells.begin() + 1, cells.end(), std::ranges::empty);
    });
    return htmlTable(turned, pixels);
}

} // namespace stridescope
