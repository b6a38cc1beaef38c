#include "core/text/run_text.h"

#include "core/model/settings.h"
#include "core/model/strings.h"
#include "core/text/findings.h"
#include "core/text/notes.h"

#include <fmt/ranges.h>

#include <numeric>
#include <set>

namespace stridescope {
namespace {

/// `amount` is one value or a range.
std::string named(const Parameter& parameter, const std::string& amount, Naming naming) {
    if (naming == Naming::Terminal) {
        return parameter.key + " " + amount;
    }
    const std::string label = labelInSentence(parameter);
    const bool isNoun = parameter.kind == Kind::Choice || label == parameter.unit;
    return isNoun ? amount + " " + (amount == "1" ? singular(label) : label) : label + " " + amount;
}

} // namespace

std::string experimentTitle(const RunRecord& record) {
    const RunStarted& start = record.start;
    return start.labels.title.empty() ? start.request.experiment : start.labels.title;
}

std::vector<std::string> originWords(const RunRecord& record) {
    std::vector<std::string> words;
    if (record.start.recording) {
        words.emplace_back("recording");
    }
    if (record.start.predicted) {
        words.emplace_back("prediction");
    }
    if (record.isEdited()) {
        words.emplace_back(record.binary() ? "offline binary" : "edited kernel");
    }
    if (std::ranges::any_of(record.start.devices, &DeviceInfo::isEmulator)) {
        words.emplace_back("emulator");
    }
    return words;
}

const char* statusText(const RunRecord& record, Status status) {
    return status == Status::Unsupported && record.start.recording ? "not recorded"
                                                                   : statusWord(status);
}

std::string devicesText(const RunRecord& record, std::string (*name)(const DeviceInfo&)) {
    const std::vector<std::string> names = listOf(record.start.devices, name);
    return names.empty() ? record.deviceNames() : joined(names, " + ");
}

std::string runTitle(const RunRecord& record, Naming naming) {
    const std::vector<std::string> origins = originWords(record);
    return experimentTitle(record) + " on " +
           (naming == Naming::Terminal ? record.deviceNames() : devicesText(record)) +
           (origins.empty() ? "" : " (" + joined(origins, ", ") + ")");
}

std::string failureText(const RunRecord& record) {
    const auto wrong = std::ranges::find(record.points, Status::Wrong, &Point::status);
    return record.end.failure.empty() && wrong != record.points.end()
               ? "Wrong result at " + placeText(record, *wrong) + ". " + wrong->reason
               : record.end.failure;
}

std::string metricTitle(const Metric& metric) {
    return metric.unit.empty() ? metric.label : fmt::format("{} ({})", metric.label, metric.unit);
}

std::string amountText(const Parameter& parameter, const Value& value) {
    return (parameter.kind == Kind::Magnitude ? "2^" : "") + displayText(parameter, value);
}

std::string parameterText(const Parameter& parameter, const Value& value, Naming naming) {
    return named(parameter, amountText(parameter, value), naming);
}

std::string placeText(const RunRecord& record, const Point& point) {
    std::vector<std::string> parts;
    for (const std::string& key : record.axisKeys()) {
        parts.push_back(parameterText(describeParameter(record, key), point.params.at(key)));
    }
    return joined(parts, ", ");
}

std::vector<std::string> varyingKeys(const RunRecord& record) {
    const std::string& x = record.start.request.x;
    std::vector<std::string> keys = record.seriesKeys();
    if (!record.points.empty()) {
        for (const auto& [key, value] : record.points.front().params) {
            if (key != x && !isAmong(key, keys) && distinctValues(record.points, key).size() > 1) {
                keys.push_back(key);
            }
        }
    }
    keys.push_back(x);
    return keys;
}

Keyed<std::string> fixedParameters(const RunRecord& record, Naming naming) {
    Series all{.points = std::vector<std::size_t>(record.points.size())};
    std::iota(all.points.begin(), all.points.end(), 0);
    return fixedParameters(record, all, naming);
}

Keyed<std::string> fixedParameters(const RunRecord& record, const Series& curve, Naming naming) {
    Keyed<std::string> texts;
    if (curve.points.empty()) {
        return texts;
    }
    const std::vector<std::string> axes = record.axisKeys();
    for (const auto& [key, value] : record.points[curve.points.front()].params) {
        if (isAmong(key, axes)) {
            continue;
        }
        const Parameter parameter = describeParameter(record, key);
        std::set<Value> values;
        for (const std::size_t i : curve.points) {
            values.insert(record.points[i].params.at(key));
        }
        if (values.size() == 1 && value == parameter.unspoken) {
            continue;
        }
        const std::string upTo =
            values.size() == 1 ? "" : " to " + amountText(parameter, *values.rbegin());
        texts.set(key, named(parameter, amountText(parameter, *values.begin()) + upTo, naming));
    }
    return texts;
}

std::string fixedText(const RunRecord& record, Naming naming) {
    return joined(fixedParameters(record, naming).values(), ", ");
}

std::string methodText(const RunRecord& record) {
    return methodText(std::vector{&record});
}

std::string methodText(const std::vector<const RunRecord*>& records) {
    std::set<std::size_t> counts;
    std::set<std::string> timers;
    std::set<std::string> caches;
    std::set<std::string> drivers;
    std::set<std::string> described;
    for (const RunRecord* record : records) {
        for (const DeviceInfo& device : record->start.devices) {
            device.isFromPublicFigures ? void(described.insert(shortName(device))) : void();
        }
        for (const Point& point : record->points) {
            counts.insert(point.samplesSeconds.size());
            timers.insert(point.timer);
        }
        if (const Value* cache = record->start.request.settings.find(cacheKey.name)) {
            caches.insert(plainText(*cache));
        }
        for (const DeviceInfo& device : record->start.devices) {
            drivers.insert(device.driver);
        }
    }
    counts.erase(0);
    timers.erase("");
    drivers.erase("");

    std::vector<std::string> parts;
    if (const auto predicted = std::ranges::count(
            records, true, [](const RunRecord* each) { return each->start.predicted; });
        predicted > 0) {
        parts.emplace_back(predicted == std::ssize(records)
                               ? "predicted by a model, and not measured"
                               : "predictions come from a model");
    }
    if (!described.empty()) {
        parts.push_back(
            fmt::format("{} described from public figures", fmt::join(described, " and ")));
    }
    if (counts.size() > 1) {
        parts.push_back(
            fmt::format("medians of {} to {} samples", *counts.begin(), *counts.rbegin()));
    } else if (!counts.empty()) {
        parts.push_back(*counts.begin() == 1
                            ? "one sample per point"
                            : fmt::format("medians of {} samples", *counts.begin()));
    }
    if (!timers.empty()) {
        parts.push_back(fmt::format("{} timer", fmt::join(timers, " and ")));
    }
    if (!caches.empty()) {
        parts.push_back(fmt::format("{} cache", fmt::join(caches, " and ")));
    }
    if (std::ranges::any_of(records,
                            [](const RunRecord* each) { return !each->start.tuning.empty(); })) {
        parts.emplace_back("launch configuration from a search");
    }
    if (!drivers.empty()) {
        parts.push_back(
            fmt::format("driver{} {}", drivers.size() > 1 ? "s" : "", fmt::join(drivers, " and ")));
    }
    return joined(parts, ", ");
}

std::vector<std::string> flagNotes(const std::vector<const RunRecord*>& records) {
    std::set<std::string> words;
    for (const RunRecord* record : records) {
        for (const Point& point : record->points) {
            words.insert(point.flags.begin(), point.flags.end());
        }
    }
    std::vector<std::string> notes;
    for (const Flag& flag : flags::all) {
        if (words.contains(flag.word)) {
            notes.push_back(fmt::format("{}: {}.", flag.word, flag.meaning));
        }
    }
    return notes;
}

std::vector<std::string> runRemarks(const RunRecord& record, bool withPlateaus) {
    std::vector<std::string> remarks = noteTexts(record.notes);
    for (const Finding& finding : record.end.findings) {
        if (withPlateaus || !finding.figures.contains(figures::plateauTo)) {
            remarks.push_back(findingText(record, finding));
        }
    }
    if (!record.end.complete && std::ssize(record.points) < record.start.plannedPoints) {
        remarks.push_back(fmt::format("This run is incomplete: it has {} of {} points.",
                                      record.points.size(), record.start.plannedPoints));
    }
    return remarks;
}

std::string reasonLine(const Point& point) {
    const std::vector<std::string_view> lines = split(point.reason, '\n');
    return lines.size() > 1 ? fmt::format("{} {}", lines[0], lines[1]) : std::string(lines[0]);
}

std::vector<Marker> markersOf(const RunStarted& start, const Point& point) {
    return start.labels.markers ? start.labels.markers(start.devices, point.params)
                                : std::vector<Marker>{};
}

std::string dateText(const RunRecord& record) {
    std::string date = record.start.date;
    if (date.size() == 20 && date[10] == 'T' && date.back() == 'Z') {
        return date.substr(0, 10) + " " + date.substr(11, 5) + " UTC";
    }
    return date;
}

std::vector<std::string> commandParts(const RunRecord& record, const std::string& via,
                                      const std::string& remoteProgram) {
    const Request& request = record.start.request;
    std::vector<std::string> parts{"stridescope-cli run " + shellWord(request.experiment)};
    const auto add = [&](const std::string& key, const std::string& value) {
        if (!value.empty()) {
            parts.push_back(shellWord("--" + key) + " " + shellWord(value));
        }
    };
    const std::string devices = fmt::format("{}", fmt::join(request.devices, ","));
    const Devices& used = record.start.devices;
    const bool recorded = !used.empty() && used.front().isRecorded();
    add("device", used.empty() || used.front().isReal() ? devices : used.front().standInName());
    for (const auto& [key, values] : request.values) {
        const Parameter parameter = describeParameter(record, key);
        if (values.size() != 1 || values.front() != parameter.unspoken) {
            add(key, valuesText(parameter, values));
        }
    }
    add("x", request.x);
    add("series", request.series);
    // A kernel file is named as the experiment.
    add("source", request.source.name() == request.experiment ? "" : request.source.name());
    add("binary", record.binary() ? record.binary()->name : "");
    add("via", via);
    add("remote-program", remoteProgram);
    for (const auto& [key, usual] : resolvedSettings({})) {
        if (const Value* value = request.settings.find(key);
            value && *value != usual && !recorded) {
            add(key, plainText(*value));
        }
    }
    return parts;
}

std::string commandText(const RunRecord& record, const std::string& via,
                        const std::string& remoteProgram) {
    return joined(commandParts(record, via, remoteProgram), " ");
}

} // namespace stridescope
