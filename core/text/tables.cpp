#include "core/text/tables.h"

#include "core/model/experiment.h"
#include "core/model/strings.h"
#include "core/model/terms.h"
#include "core/model/units.h"
#include "core/text/cost_text.h"
#include "core/text/device_names.h"

#include <fmt/format.h>

#include <cmath>

namespace stridescope {
namespace {

std::size_t letterCount(std::string_view text) {
    return std::ranges::count_if(inTerms(text), [](char byte) { return (byte & 0xC0) != 0x80; });
}

/// Whether it is only the point's own time in another unit.
bool repeatsTheTime(const RunRecord& record, const Metric& metric) {
    const double perSecond = metric.unit == "ms" ? 1e3 : metric.unit == "µs" ? 1e6 : 0;
    return perSecond > 0 && metric.follows == Metric::Follows::Time &&
           std::ranges::all_of(record.points, [&](const Point& point) {
               const double* figure = point.metrics.find(metric.key);
               return !figure ||
                      std::abs(*figure - point.medianSeconds * perSecond) <= *figure / 1000;
           });
}

} // namespace

std::string alignedText(const TextRows& rows) {
    std::vector<std::size_t> widths(rows.front().size());
    for (const auto& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            widths[column] = std::max(widths[column], letterCount(row[column]));
        }
    }
    std::string text;
    for (const auto& row : rows) {
        for (std::size_t column = 0; column + 1 < row.size(); ++column) {
            text.append(widths[column] - letterCount(row[column]) + 2, ' ').append(row[column]);
        }
        text += row.back().empty() ? "\n" : "  " + row.back() + "\n";
    }
    return text;
}

std::vector<std::string> metricKeys(const RunRecord& record) {
    std::vector<std::string> keys = listOf(record.start.labels.metrics, &Metric::key);
    // Bounded, because a file could give every point keys of its own.
    constexpr std::size_t mostKeys = 64;
    for (const Point& point : record.points) {
        for (const auto& [key, figure] : point.metrics) {
            if (keys.size() < mostKeys) {
                addIfNew(keys, key);
            }
        }
    }
    return keys;
}

std::string headerOf(const Parameter& parameter, Naming naming) {
    return naming == Naming::Terminal
               ? parameter.key
               : parameter.label + (parameter.kind == Kind::Magnitude ? " (log₂)" : "");
}

PointTable::PointTable(const RunRecord& record, Naming naming) {
    const auto add = [this](std::string header, std::function<std::string(const Point&)> cell) {
        m_headers.push_back(std::move(header));
        m_cells.push_back(std::move(cell));
    };
    for (const std::string& key : varyingKeys(record)) {
        const Parameter parameter = describeParameter(record, key);
        add(headerOf(parameter, naming), [parameter](const Point& point) {
            return displayText(parameter, point.params.at(parameter.key));
        });
    }
    const auto addMetric = [&](const std::string& key) {
        const Metric metric = describeMetric(record, key);
        if (naming == Naming::Window && repeatsTheTime(record, metric)) {
            return;
        }
        add(metricTitle(metric),
            [metric, isPredicted = record.start.predicted](const Point& point) {
                const double* figure = point.metrics.find(metric.key);
                return figure ? figureText(metric, *figure, isPredicted) : "";
            });
        if (const double peak = peakGbPerS(record); peak > 0 && key == figures::bandwidth) {
            add("Of memory peak", [peak](const Point& point) {
                const double* figure = point.metrics.find(figures::bandwidth);
                return figure ? formatPercent(*figure / peak) : "";
            });
        }
    };
    const std::vector<std::string> metrics = metricKeys(record);
    if (!metrics.empty()) {
        addMetric(metrics.front());
    }
    if (record.start.predicted) {
        add("Predicted time", [](const Point& point) {
            return point.rangeSeconds.size() == 2
                       ? predictedText(point.medianSeconds, point.rangeSeconds[0],
                                       point.rangeSeconds[1])
                       : "";
        });
    } else {
        add("Median time", [](const Point& point) {
            return point.ok() ? formatSeconds(point.medianSeconds) : "";
        });
        add("Variation", [](const Point& point) {
            const std::optional<double> variation = point.variation();
            return variation ? formatPercent(*variation) : "";
        });
        add("Samples", [](const Point& point) {
            return point.samplesSeconds.empty() ? "" : std::to_string(point.samplesSeconds.size());
        });
    }
    // Before the other metrics, which may run past the edge of the window.
    add("Flags", [](const Point& point) {
        return point.ok() ? joined(point.flags, ", ") : statusWord(point.status);
    });
    for (std::size_t i = 1; i < metrics.size(); ++i) {
        addMetric(metrics[i]);
    }
    add("Remarks", [start = record.start](const Point& point) {
        if (!point.ok()) {
            return reasonLine(point);
        }
        std::vector<std::string> remarks;
        for (const Marker& marker : markersOf(start, point)) {
            if (const Value* value = point.params.find(marker.key);
                value && *value == Value(marker.value)) {
                remarks.push_back(marker.label);
            }
        }
        return joined(remarks, ", ");
    });
}

std::vector<std::string> PointTable::row(const Point& point) const {
    return listOf(m_cells, [&](const auto& cell) { return cell(point); });
}

TextRows pointRows(const RunRecord& record, Naming naming) {
    const PointTable table(record, naming);
    TextRows rows{table.headers()};
    for (const Point& point : record.points) {
        rows.push_back(table.row(point));
    }
    return rows;
}

TextRows countRows(const std::vector<const RunRecord*>& records) {
    std::vector<std::pair<const RunRecord*, const Point*>> points;
    for (const RunRecord* record : records) {
        for (const Point& point : record->points) {
            if (point.metrics.contains(figures::activeLanes)) {
                points.emplace_back(record, &point);
            }
        }
    }
    if (points.empty()) {
        return {};
    }
    const Point* first = points.front().second;
    std::vector<Metric> metrics = countMetrics();
    metrics.push_back(Labels().metric(figures::requestIntensity));
    TextRows rows{{"Version", "Predicted time", "Speed-up"}};
    std::ranges::transform(metrics, std::back_inserter(rows.front()), metricTitle);
    for (const auto& [record, point] : points) {
        std::vector<std::string> name{record->name};
        for (const auto& [key, value] : point->params) {
            const auto differs = [&, &key = key, &value = value](const auto& other) {
                const Value* own = other.second->params.find(key);
                return own && *own != value;
            };
            name.push_back(!std::ranges::any_of(points, differs) ? ""
                           : numberIn(value)                     ? key + " = " + plainText(value)
                                                                 : plainText(value));
        }
        const auto isElsewhere = [&, &own = record](const auto& other) {
            return other.first->deviceNames() != own->deviceNames();
        };
        name.push_back(std::ranges::any_of(points, isElsewhere) ? devicesText(*record, shortName)
                                                                : "");
        std::erase(name, "");
        std::vector<std::string>& row = rows.emplace_back(
            std::vector{joined(name, ", "), "about " + roughSeconds(point->medianSeconds),
                        roughFigure(first->medianSeconds / point->medianSeconds)});
        for (const Metric& metric : metrics) {
            const double* figure = point->metrics.find(metric.key);
            row.push_back(figure ? roughFigure(*figure, 3) : "");
        }
    }
    return rows;
}

std::string terminalText(const RunRecord& record) {
    std::string text = fmt::format("{}\n{}\n{}\n\n{}", runTitle(record, Naming::Terminal),
                                   fixedText(record, Naming::Terminal), methodText(record),
                                   alignedText(pointRows(record, Naming::Terminal)));
    std::vector<std::string> remarks = flagNotes({&record});
    std::ranges::copy(runRemarks(record), std::back_inserter(remarks));
    if (!remarks.empty()) {
        text += "\n" + joined(remarks, "\n") + "\n";
    }
    return printable(text);
}

} // namespace stridescope
