#include "core/formats/csv_points.h"

#include "core/model/strings.h"
#include "core/model/units.h"

#include <fmt/format.h>

#include <cmath>
#include <span>

namespace stridescope {

namespace {

using Keys = std::vector<std::string>;

constexpr std::array ourColumns{"experiment", "status", "median_s"};
constexpr std::array theirColumns{"workgroup size",    "vector width",  "index space (log2)",
                                  "grid space (log2)", "stride (log2)", "bandwidth (gb/sec)",
                                  "time (msecs)"};

/// Letters and digits alone, so that case, blanks and punctuation may change.
std::string bare(std::string_view name) {
    std::string letters = lowerCase(name);
    std::erase_if(letters, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); });
    return letters;
}

class Cells {
public:
    Cells(const Keys& keys, const CsvRow& row, char mark)
        : m_keys(keys), m_row(row), m_mark(mark) {}

    [[noreturn]] void refuse(const std::string& cause) const { throw RowError(m_row.line, cause); }

    bool hasColumn(std::string_view key) const { return isAmong(bare(key), m_keys); }

    std::string text(std::string_view key) const {
        const auto column =
            static_cast<std::size_t>(std::ranges::find(m_keys, bare(key)) - m_keys.begin());
        const std::string cell =
            column < std::min(m_row.cells.size(), m_keys.size()) ? m_row.cells[column] : "";
        // The apostrophe that keeps a spreadsheet from reading a formula.
        return cell.starts_with('\'') ? cell.substr(1) : cell;
    }

    double number(std::string_view key) const {
        const std::optional<double> found = spreadsheetNumber(text(key), m_mark);
        if (text(key).empty()) {
            refuse(fmt::format("{} is empty, so the file may be cut short", key));
        }
        if (!found || *found > 1e30 || (*found != 0 && *found < 1e-30)) {
            refuse(fmt::format("{} is {}, which is not a number from 0 to 1e30", key,
                               inQuotes(text(key))));
        }
        return *found;
    }

    std::int64_t whole(std::string_view key) const {
        const double found = number(key);
        if (found != std::floor(found) || found > 0x1p53) {
            refuse(fmt::format("{} is {}, which is not a whole number up to 2^53", key,
                               inQuotes(text(key))));
        }
        if (found > 1e6 && text(key).find_first_of("eE") != std::string::npos) {
            refuse(fmt::format("{} is {}, which a spreadsheet has rounded. Give the column a "
                               "format that shows every digit",
                               key, inQuotes(text(key))));
        }
        return static_cast<std::int64_t>(found);
    }

    /// Half a unit in the cell's last digit, which rounding may have cost it.
    double slack(std::string_view key) const {
        std::string cell = text(key);
        const std::size_t end = std::min(cell.find_first_of("eE"), cell.size());
        std::ranges::replace_if(
            cell.begin(), cell.begin() + static_cast<std::ptrdiff_t>(end),
            [](char c) { return c >= '0' && c <= '9'; }, '0');
        cell[end - 1] = '1';
        std::erase_if(cell, [&](char c) {
            return c != m_mark &&
                   std::string_view("0123456789eE+-").find(c) == std::string_view::npos;
        });
        return spreadsheetNumber(cell, m_mark).value_or(1) / 2;
    }

    /// A misread decimal mark, or a figure that a spreadsheet mangled, shows here.
    void checkAgreement(double bytes, std::string_view rate, std::string_view time,
                        double secondsPerUnit) const {
        if (!figuresAgree(bytes, {number(rate), slack(rate)}, {number(time), slack(time)},
                          secondsPerUnit)) {
            refuse(fmt::format("{} {} and {} {} do not fit its {:.0f} bytes. A spreadsheet may "
                               "have misread a decimal mark, or the file is cut short",
                               rate, inQuotes(text(rate)), time, inQuotes(text(time)), bytes));
        }
    }

    Value value(const Parameter& parameter, std::string_view key) const {
        return checked(parameter,
                       parameter.kind == Kind::Choice ? Value(text(key)) : Value(whole(key)));
    }

    Value checked(const Parameter& parameter, const Value& value) const {
        try {
            return checkedValue(parameter, value);
        } catch (const InputError& error) {
            refuse(error.what());
        }
    }

private:
    const Keys& m_keys;
    const CsvRow& m_row;
    char m_mark;
};

ImportedPoint theirPoint(const Cells& cells, const Catalogue& catalogue) {
    const Experiment& experiment = catalogue.named("stride");
    Point point;
    const auto set = [&](const char* key, std::int64_t number) {
        point.params.set(key, cells.checked(*findParameter(experiment.parameters, key), number));
        return number;
    };
    const std::int64_t group = cells.whole("workgroup size");
    if (!isPow2(group)) {
        cells.refuse(fmt::format("workgroup size {} is not a power of two", group));
    }
    const std::int64_t index = set("index", cells.whole("index space (log2)"));
    const std::int64_t grid = set("grid", cells.whole("grid space (log2)"));
    set("workgroup", floorLog2(group));
    const std::int64_t width = set("vector", cells.whole("vector width"));
    point.bytes = set("size", pow2(index) * width * wordBytes);
    set("stride", cells.whole("stride (log2)"));
    // The file does not say where the buffer was, and that tool only reads.
    point.params.set("access", "read");

    const double rate = cells.number("bandwidth (GB/sec)");
    if (rate == 0) {
        cells.refuse("the bandwidth is 0");
    }
    cells.checkAgreement(static_cast<double>(point.bytes), "bandwidth (GB/sec)", "time (msecs)",
                         1e-3);
    // Its time column has as few as one or two digits.
    point.medianSeconds = std::clamp(static_cast<double>(point.bytes) / (rate * 1e9), 1e-30, 1e30);
    point.metrics.set(figures::bandwidth, rate);
    return {experiment.id, "", {index, grid, group, width}, point};
}

void readFigures(const Cells& cells, const Experiment& experiment, Point& point) {
    point.medianSeconds = cells.number("median_s");
    if (point.medianSeconds == 0) {
        cells.refuse("median_s is 0. A spreadsheet may have rounded it");
    }
    point.bytes = cells.hasColumn("bytes")
                      ? static_cast<std::int64_t>(std::min(cells.number("bytes"), 0x1p60))
                      : 0;
    for (const Metric& metric : experiment.metrics) {
        const bool needed = &metric == &experiment.metrics.front() && !point.has(flags::noCopy);
        if (needed || !cells.text(metric.key).empty()) {
            point.metrics.set(metric.key, cells.number(metric.key));
        }
    }
    if (point.bytes > 0 && point.metrics.contains(figures::bandwidth)) {
        cells.checkAgreement(static_cast<double>(point.bytes), figures::bandwidth, "median_s", 1);
    }
}

/// A CSV file does not hold a kernel file's header, so its columns stand in for that.
Experiment declaredByColumns(const Cells& cells, const Keys& names) {
    Experiment experiment{.id = cells.text("experiment"), .metrics = fileMetrics()};
    std::erase_if(experiment.metrics,
                  [&](const Metric& metric) { return !cells.hasColumn(metric.key); });
    for (auto name = names.begin(); name != names.end() && bare(*name) != "status"; ++name) {
        if (bare(*name) != "experiment" && bare(*name) != "device" && !bare(*name).empty()) {
            const bool isNumber = *name != "variant" && spreadsheetNumber(cells.text(*name), '.');
            experiment.parameters.push_back({.key = *name,
                                             .kind = isNumber ? Kind::Integer : Kind::Choice,
                                             .choices = {cells.text(*name)}});
        }
    }
    return experiment;
}

ImportedPoint ourPoint(const Cells& cells, const Keys& names, const Catalogue& catalogue) {
    const std::string id = cells.text("experiment");
    const Experiment own = languageOf(id) ? declaredByColumns(cells, names) : Experiment();
    const Experiment* experiment = own.id.empty() ? catalogue.find(lowerCase(id)) : &own;
    if (!experiment) {
        cells.refuse("there is no experiment " + inQuotes(cells.text("experiment")));
    }
    Point point;
    if (std::ranges::none_of(experiment->parameters,
                             [&](const Parameter& each) { return cells.hasColumn(each.key); })) {
        cells.refuse("no column holds a parameter of " + experiment->id);
    }
    for (const Parameter& parameter : experiment->parameters) {
        if (cells.hasColumn(parameter.key)) {
            point.params.set(parameter.key, cells.value(parameter, parameter.key));
        } else if (parameter.unspoken) {
            point.params.set(parameter.key, *parameter.unspoken);
        }
    }
    const auto* status = std::ranges::find(statusWords, lowerCase(cells.text("status")));
    if (status == statusWords.end()) {
        cells.refuse("status is " + inQuotes(cells.text("status")) +
                     ", and must be ok, unsupported, wrong or error");
    }
    point.status = static_cast<Status>(status - statusWords.begin());
    const std::string words = lowerCase(cells.text("flags"));
    for (const std::string_view word : split(words, ' ')) {
        if (!word.empty()) {
            point.flags.emplace_back(word);
        }
    }
    if (point.ok()) {
        readFigures(cells, *experiment, point);
    } else {
        point.reason = "A CSV file does not hold the reason.";
    }
    return {experiment->id, cells.text("device"), {}, point};
}

} // namespace

std::optional<CsvHeader> CsvHeader::of(const CsvRow& row) {
    CsvHeader header;
    header.m_names = row.cells;
    header.m_keys = listOf(row.cells, bare);
    const auto count = [&](std::string_view name) {
        return std::ranges::count(header.m_keys, bare(name));
    };
    header.m_ours = std::ranges::count_if(ourColumns, count) >= 2;
    if (!header.m_ours && std::ranges::count_if(theirColumns, count) < 3) {
        return std::nullopt;
    }
    for (const char* name : header.m_ours ? std::span<const char* const>(ourColumns)
                                          : std::span<const char* const>(theirColumns)) {
        if (count(name) == 0) {
            throw RowError(row.line, "the header has no column " + inQuotes(name));
        }
    }
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
        if (!header.m_keys[i].empty() && count(row.cells[i]) > 1) {
            throw RowError(row.line, "the header has two columns named " + inQuotes(row.cells[i]));
        }
    }
    return header;
}

ImportedPoint CsvHeader::read(const CsvRow& row, char mark, const Catalogue& catalogue) const {
    const Cells cells(m_keys, row, mark);
    if (row.cells.size() > m_keys.size()) {
        cells.refuse(fmt::format("it has {} cells and the header has {}. Decimal commas need "
                                 "semicolons or tabs between cells, or quotes",
                                 row.cells.size(), m_keys.size()));
    }
    ImportedPoint imported =
        m_ours ? ourPoint(cells, m_names, catalogue) : theirPoint(cells, catalogue);
    if (imported.point.ok()) {
        imported.point.addFlag(flags::unverified);
    }
    return imported;
}

} // namespace stridescope
