#include "ui/report/typed_tables.h"

#include "core/model/strings.h"
#include "ui/widgets/html_table.h"

#include <QRegularExpression>
#include <QStringList>

#include <algorithm>
#include <utility>
#include <vector>

namespace stridescope {
namespace {

std::vector<std::string> cellsOf(const QString& line) {
    static const QRegularExpression edges(R"(^\s*\||(?<!\\)\|\s*$)");
    static const QRegularExpression bar(R"((?<!\\)\|)");
    std::vector<std::string> cells;
    for (const QString& cell : QString(line).remove(edges).split(bar)) {
        cells.push_back(cell.trimmed().replace("\\|", "|").toStdString());
    }
    return cells;
}

bool beginsTable(const QString& header, const QString& rule) {
    static const QRegularExpression dashes("^:?-+:?$");
    const std::vector<std::string> cells = cellsOf(rule);
    return header.contains('|') && rule.contains('|') && cellsOf(header).size() == cells.size() &&
           std::ranges::all_of(cells, [](const std::string& cell) {
               return dashes.match(cell.c_str()).hasMatch();
           });
}

} // namespace

QString withTables(const std::string& text,
                   const std::function<QString(const std::string&)>& prose) {
    const QStringList lines = QString::fromStdString(text).split('\n');
    QString result;
    QStringList words;
    const auto endProse = [&] {
        const std::string part(trimmed(std::exchange(words, {}).join('\n').toStdString()));
        result += part.empty() ? "" : prose(part);
    };
    for (qsizetype next = 0; next < lines.size();) {
        if (next + 2 >= lines.size() || !lines[next + 2].contains('|') ||
            !beginsTable(lines[next], lines[next + 1])) {
            words << lines[next++];
            continue;
        }
        endProse();
        std::vector<std::vector<std::string>> rows{cellsOf(lines[next])};
        std::size_t columns = rows[0].size();
        for (next += 2; next < lines.size() && lines[next].contains('|'); ++next) {
            columns = std::max(columns, rows.emplace_back(cellsOf(lines[next])).size());
        }
        for (std::vector<std::string>& row : rows) {
            row.resize(columns);
        }
        result += htmlTable(rows);
    }
    endProse();
    return result;
}

} // namespace stridescope
