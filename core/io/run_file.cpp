#include "core/io/run_file.h"

#include "core/experiments/catalogue.h"
#include "core/io/files.h"
#include "core/io/json.h"
#include "core/model/limits.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/format.h>

#include <set>

namespace stridescope {
namespace {

constexpr int formatVersion = 1;
constexpr const char* runFormat = "stridescope-run";
constexpr const char* journalFormat = "stridescope-journal";

void checkPointCount(std::size_t count) {
    if (count > limits::pointsPerRun) {
        throw InputError(fmt::format("it has more points than the limit of {}",
                                     formatCount(limits::pointsPerRun)));
    }
}

RunRecord recordFrom(const Field& root) {
    checkFormat(root, runFormat, formatVersion);
    RunRecord record{.start = startFrom(root), .end = endFrom(root)};
    const std::vector<Field> points = root.required("points").items();
    checkPointCount(points.size());
    for (const Field& point : points) {
        record.points.push_back(pointFrom(point));
    }
    for (const Field& note : root["notes"].items()) {
        record.notes.push_back(note.text());
    }
    return record;
}

RunRecord journalFrom(std::string_view text) {
    std::vector<std::string_view> lines = split(text, '\n');
    // A crash can cut the last line short; only lines that ended were written whole.
    lines.pop_back();
    if (lines.size() < 2) {
        throw InputError("the journal ends before its run begins");
    }
    const Json header = parseJson(lines.front());
    checkFormat(Field(header), journalFormat, formatVersion);
    RunRecord record;
    for (std::size_t i = 1; i < lines.size(); ++i) {
        const Json json = parseJson(lines[i]);
        const Field line(json, fmt::format("line {}", i + 1));
        if (line.has("started")) {
            record.apply(startFrom(line["started"]));
        } else if (line.has("point")) {
            record.apply(pointFrom(line["point"]));
            checkPointCount(record.points.size());
        } else if (line.has("note")) {
            record.apply(Note{line["note"].text()});
        } else if (line.has("device")) {
            record.apply(deviceFrom(line["device"]));
        } else if (line.has("finished")) {
            record.apply(endFrom(line["finished"]));
        }
    }
    return record;
}

void checkValue(const Experiment* experiment, const std::string& key, const Value& value) {
    const Parameter* parameter = experiment ? findParameter(experiment->parameters, key) : nullptr;
    // A choice may be one that a later version added.
    if (parameter && (parameter->kind != Kind::Choice || numberIn(value))) {
        checkedValue(*parameter, value);
    }
}

void checkContent(const RunRecord& record) {
    const Request& request = record.start.request;
    const Experiment* experiment = findExperiment(request.experiment);
    checkPointCount(record.start.xValues.size());
    for (const Value& value : record.start.xValues) {
        checkValue(experiment, request.x, value);
    }
    const std::vector<std::string> series = record.seriesKeys();
    std::int64_t samples = 0;
    for (std::size_t i = 0; i < record.points.size(); ++i) {
        const Point& point = record.points[i];
        samples += std::ssize(point.samplesSeconds);
        try {
            for (const auto& [key, value] : point.params) {
                checkValue(experiment, key, value);
            }
        } catch (const InputError& error) {
            throw InputError(fmt::format("points[{}]: {}", i, error.what()));
        }
        const auto lacks = [&](const std::string& key) { return !point.params.contains(key); };
        if (point.params.size() != record.points.front().params.size() || lacks(request.x) ||
            std::ranges::any_of(series, lacks) ||
            std::ranges::any_of(record.points.front().params, lacks, &Params::Entry::first)) {
            throw InputError(
                fmt::format("points[{}].params does not hold the run's parameters", i));
        }
    }
    if (samples > limits::samplesPerRun) {
        throw InputError(fmt::format("it has more samples than the limit of {}",
                                     formatCount(limits::samplesPerRun)));
    }
}

/// A file that a script wrote may have points alone. Their request is what varies among them.
void inferRequest(RunRecord& record) {
    Request& request = record.start.request;
    if (!request.x.empty() || record.points.empty() || record.points.front().params.empty()) {
        return;
    }
    const Experiment* experiment = findExperiment(request.experiment);
    const std::string usual = experiment ? experiment->axes.front() : "";
    const Params& first = record.points.front().params;
    for (const auto& [key, ignored] : first) {
        Values values;
        std::set<Value> seen;
        for (const Point& point : record.points) {
            const Value* value = point.params.find(key);
            if (value && seen.insert(*value).second) {
                values.push_back(*value);
            }
        }
        if (values.size() > 1 && (request.x.empty() || key == usual)) {
            request.x = key;
        }
        if (describeParameter(record, key).mirrors.empty()) {
            request.values.set(key, values);
        }
    }
    if (request.x.empty()) {
        request.x = first.contains(usual) ? usual : first.begin()->first;
    }
    record.start.plannedPoints = std::ssize(record.points);
}

} // namespace

std::string runFileText(const RunRecord& record) {
    Json head{{"format", runFormat}, {"version", formatVersion}};
    head.update(toJson(record.start));
    head.update(toJson(record.end));
    head["notes"] = record.notes;

    // One line a key and one a point: small, and easy to search and compare.
    std::string text = "{\n";
    for (const auto& [key, value] : head.items()) {
        text += fmt::format("\"{}\": {},\n", key, jsonText(value, false));
    }
    std::vector<std::string> points;
    points.reserve(record.points.size());
    for (const Point& point : record.points) {
        points.push_back(jsonText(toJson(point), false));
    }
    return text + "\"points\": [\n" + joined(points, ",\n") + "\n]}\n";
}

RunRecord parseRun(std::string_view text) {
    if (trimmed(text).empty()) {
        throw InputError("it is empty");
    }
    RunRecord record;
    if (text.starts_with(fmt::format(R"({{"format":"{}")", journalFormat))) {
        record = journalFrom(text);
    } else {
        const Json json = parseJson(text);
        record = recordFrom(Field(json));
    }
    inferRequest(record);
    checkContent(record);
    return record;
}

RunRecord loadRun(const std::filesystem::path& path) {
    const std::string text = readFile(path);
    try {
        return parseRun(text);
    } catch (const InputError& error) {
        const std::string_view cause = error.what();
        throw InputError(fmt::format("Cannot open {}: {}{}", inQuotes(path.string()), cause,
                                     cause.ends_with('.') ? "" : "."));
    }
}

std::string journalHeader() {
    return jsonText({{"format", journalFormat}, {"version", formatVersion}}, false) + "\n";
}

std::string eventLine(const Event& event) {
    Json json;
    if (const auto* started = std::get_if<RunStarted>(&event)) {
        json["started"] = toJson(*started);
    } else if (const auto* point = std::get_if<Point>(&event)) {
        json["point"] = toJson(*point);
    } else if (const auto* note = std::get_if<Note>(&event)) {
        json["note"] = note->text;
    } else if (const auto* device = std::get_if<DeviceInfo>(&event)) {
        json["device"] = toJson(*device);
    } else {
        json["finished"] = toJson(std::get<RunFinished>(event));
    }
    return jsonText(json, false) + "\n";
}

} // namespace stridescope
