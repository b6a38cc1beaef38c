#include "core/explain/comparison_text.h"

#include "core/formats/json.h"
#include "core/model/strings.h"
#include "core/model/units.h"
#include "core/text/cost_text.h"

#include <fmt/format.h>

namespace stridescope {

namespace {

constexpr std::array verdictWords{"faster", "slower", "same", "unclear", "no result"};

const char* wordOf(Verdict verdict) {
    return verdictWords.at(static_cast<std::size_t>(verdict));
}

std::string describeRun(const char* letter, const RunRecord& record) {
    std::vector<std::string> parts{record.name, runTitle(record), fixedText(record),
                                   methodText(record)};
    std::erase(parts, "");
    return fmt::format("{}: {}", letter, joined(parts, "; "));
}

std::vector<std::string> rowOf(const RunRecord& record, const RunRecord& second,
                               const Metric& metric, const ComparedPoint& point) {
    std::vector<std::string> row;
    for (const auto& [key, value] : point.params) {
        row.push_back(displayText(describeParameter(record, key), value));
    }
    const Estimate& ratio = point.speedUp;
    const bool hasRatio = point.verdict != Verdict::NoFigure;
    row.insert(row.end(),
               {point.first ? figureText(metric, *point.first, record.start.predicted) : "",
                point.second ? figureText(metric, *point.second, second.start.predicted) : "",
                hasRatio
                    ? figureText({}, ratio.value, record.start.predicted || second.start.predicted)
                    : "",
                ratio.hasSpread ? formatFigure(ratio.low) + " to " + formatFigure(ratio.high)
                : hasRatio      ? "unknown"
                                : "",
                wordOf(point.verdict), joined(point.flags, ", ")});
    return row;
}

} // namespace

ComparisonTable comparisonTable(const RunRecord& first, const RunRecord& second, Naming naming) {
    const Comparison comparison = compareRuns(first, second);
    ComparisonTable table{.heading = {describeRun("A", first), describeRun("B", second)}};
    std::vector<std::string> headers;
    for (const auto& [key, value] : comparison.points.front().params) {
        headers.push_back(headerOf(describeParameter(first, key), naming));
    }
    const std::string unit = " (" + comparison.metric.unit + ")";
    headers.insert(headers.end(),
                   {"A" + unit, "B" + unit, "B's speed ÷ A's", "Range", "B is", "Flags"});
    table.rows.push_back(headers);
    std::array<int, verdictWords.size()> counts{};
    bool spreadUnknown = false;
    for (const ComparedPoint& point : comparison.points) {
        table.rows.push_back(rowOf(first, second, comparison.metric, point));
        ++counts.at(static_cast<std::size_t>(point.verdict));
        spreadUnknown =
            spreadUnknown || (point.verdict == Verdict::Unclear && !point.speedUp.hasSpread);
    }
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < counts.size(); ++i) {
        if (counts.at(i) > 0) {
            parts.push_back(fmt::format("{} at {}", verdictWords.at(i), counts.at(i)));
        }
    }
    table.summary = fmt::format("B compared with A: {} of {} point{}.", joined(parts, ", "),
                                comparison.points.size(), comparison.points.size() == 1 ? "" : "s");
    table.notes.push_back(fmt::format(
        "The range allows for the spread of the samples and for changes in the machine's speed. B "
        "counts as the same as A if the whole range is within {:.0f}% of 1. It counts as faster or "
        "slower if the whole range is further from 1 than that. Otherwise the result is unclear.",
        comparison.margin * 100));
    if (std::ranges::any_of(comparison.points, &ComparedPoint::machineChanged)) {
        table.notes.emplace_back("Some points are unclear because the machine's own speed differed "
                                 "between the runs. Close other programs, and run both again.");
    }
    if (spreadUnknown) {
        table.notes.emplace_back(
            "A point with fewer than 3 samples has no known spread, so its result is unclear.");
    }
    if (comparison.unmatched > 0) {
        table.notes.push_back(
            fmt::format("Points that are left out because the other run does not have them: {}.",
                        comparison.unmatched));
    }
    std::ranges::copy(flagNotes({&first, &second}), std::back_inserter(table.notes));
    return table;
}

std::string comparisonJson(const Comparison& comparison) {
    Json points = Json::array();
    for (const ComparedPoint& point : comparison.points) {
        const bool hasRatio = point.verdict != Verdict::NoFigure;
        const Estimate& ratio = point.speedUp;
        points.push_back({{"params", toJson(point.shared)},
                          {"a", toJson(point.first)},
                          {"b", toJson(point.second)},
                          {"ratio", hasRatio ? Json(ratio.value) : Json()},
                          {"range", ratio.hasSpread ? Json{ratio.low, ratio.high} : Json()},
                          {"verdict", wordOf(hasRatio ? point.verdict : Verdict::Unclear)},
                          {"flags", point.flags}});
    }
    return jsonRows({{"metric", comparison.metric.key},
                     {"margin", comparison.margin},
                     {"unmatched", comparison.unmatched},
                     {"points", points}},
                    "points");
}

std::string comparisonText(const ComparisonTable& table) {
    return printable(fmt::format("{}\n\n{}\n{}\n{}\n", joined(table.heading, "\n"),
                                 alignedText(table.rows), table.summary,
                                 joined(table.notes, "\n")));
}

} // namespace stridescope
