#include "core/formats/csv_points.h"
#include "core/formats/record_checks.h"
#include "core/model/strings.h"

#include <set>

namespace stridescope {

namespace {

/// Titles, remarks and empty rows. Past this it is some other kind of file.
constexpr std::size_t mostOtherLines = 50'000;
constexpr std::size_t longestHeader = 8192;

/// Reads the whole text on the assumption of one decimal mark.
class Importer {
public:
    Importer(std::string_view text, char mark, const Catalogue& catalogue)
        : m_catalogue(catalogue), m_reader(text), m_mark(mark) {}

    std::vector<RunRecord> read() {
        while (!m_reader.atEnd() && (m_header || m_otherLines < mostOtherLines)) {
            if (takeHeader() || !m_header || isRemark()) {
                m_reader.skipLine();
                countOtherLine();
            } else if (const CsvRow row = m_reader.next(m_separator); row.cells.empty()) {
                countOtherLine();
            } else {
                add(row);
            }
        }
        if (!m_header) {
            return {};
        }
        if (m_runs.empty()) {
            throw RowError(m_reader.line() - 1, "no row follows the header");
        }
        finishRuns(m_runs, m_catalogue);
        return m_runs;
    }

    const std::vector<std::size_t>& lines() const { return m_lines; }

private:
    void countOtherLine() {
        if (++m_otherLines > mostOtherLines) {
            throw RowError(m_reader.line(), "too many lines hold no point");
        }
    }

    /// The next line's cells, or none where its quotes do not close within it.
    CsvRow lineAlone(char separator) const {
        try {
            return {m_reader.line(),
                    CsvReader(m_reader.peekLine().substr(0, longestHeader)).next(separator).cells};
        } catch (const InputError&) {
            return {};
        }
    }

    bool takeHeader() {
        for (const char separator : {',', ';', '\t', '|'}) {
            if (m_reader.peekLine().substr(0, longestHeader).find(separator) ==
                std::string_view::npos) {
                continue;
            }
            if (std::optional<CsvHeader> header = CsvHeader::of(lineAlone(separator))) {
                m_header = std::move(header);
                m_separator = separator;
                m_last.reset();
                return true;
            }
        }
        return false;
    }

    /// A comment, or the title of the next run: a few words that cannot be a point's first cells.
    bool isRemark() const {
        const std::string_view line = trimmed(m_reader.peekLine().substr(0, longestHeader));
        const std::vector<std::string> cells = lineAlone(m_separator).cells;
        const auto isNumber = [this](const std::string& cell) {
            return spreadsheetNumber(cell, m_mark).has_value();
        };
        const bool continuesRun =
            m_last && !cells.empty() && m_last->experiment.starts_with(lowerCase(cells.front()));
        // Not every #, because a spreadsheet's errors start with one too.
        return line.starts_with("# ") || (!cells.empty() && cells.size() <= 3 && !continuesRun &&
                                          std::ranges::none_of(cells, isNumber));
    }

    void add(const CsvRow& row) {
        ImportedPoint next = m_header->read(row, m_mark, m_catalogue);
        const Values place = next.point.params.values();
        // Runs that were joined without their headers part where something fixed changes, or a
        // point returns.
        if (!m_last || m_last->experiment != next.experiment || m_last->device != next.device ||
            m_last->fixed != next.fixed || m_places.contains(place)) {
            beginRun(m_runs, row.line, next.experiment, next.device);
            m_places.clear();
        }
        m_places.insert(place);
        m_lines.push_back(row.line);
        checkPointCount(m_lines.size());
        m_runs.back().points.push_back(next.point);
        m_last = std::move(next);
    }

    const Catalogue& m_catalogue;
    CsvReader m_reader;
    char m_mark;
    char m_separator = ',';
    std::optional<CsvHeader> m_header;
    std::optional<ImportedPoint> m_last;
    std::set<Values> m_places;
    std::vector<RunRecord> m_runs;
    std::vector<std::size_t> m_lines; ///< Of each point.
    std::size_t m_otherLines = 0;
};

std::size_t firstDifference(const std::vector<RunRecord>& a, const std::vector<RunRecord>& b) {
    std::size_t place = 0;
    for (std::size_t run = 0; run < std::min(a.size(), b.size()); ++run) {
        const auto differing = std::ranges::mismatch(a[run].points, b[run].points).in1;
        if (differing != a[run].points.end()) {
            return place + (differing - a[run].points.begin());
        }
        place += a[run].points.size();
    }
    return 0;
}

} // namespace

std::vector<RunRecord> importCsv(std::string_view text, const Catalogue& catalogue) {
    // The decimal mark is whichever makes sense of the whole file.
    std::vector<std::vector<RunRecord>> readings;
    std::vector<RowError> failures;
    std::vector<std::size_t> lines;
    for (const char mark : {'.', ','}) {
        try {
            Importer importer(text, mark, catalogue);
            readings.push_back(importer.read());
            lines = importer.lines();
        } catch (const RowError& failure) {
            failures.push_back(failure);
        }
    }
    if (readings.empty()) {
        throw InputError(failures[failures[1].line > failures[0].line ? 1 : 0].what());
    }
    if (readings.front() != readings.back()) {
        throw RowError(lines.at(firstDifference(readings.back(), readings.front())),
                       "its numbers can be read with a decimal point or a decimal comma, and "
                       "differ. Save the file without thousands separators");
    }
    return readings.front();
}

} // namespace stridescope
