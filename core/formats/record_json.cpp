// The parts of a run as JSON. Run files and journals are both made of these.

#include "core/formats/json.h"
#include "core/model/limits.h"
#include "core/model/units.h"
#include "core/text/notes.h"

#include <algorithm>

namespace stridescope {
namespace {

template <class Member>
using DeviceField = std::pair<const char*, Member DeviceInfo::*>;

constexpr std::array<DeviceField<std::string>, 4> deviceTexts{{
    {"vendor", &DeviceInfo::vendor},
    {"platform", &DeviceInfo::platform},
    {"driver", &DeviceInfo::driver},
    {"opencl_version", &DeviceInfo::version},
}};

constexpr std::array<DeviceField<std::int64_t>, 8> deviceNumbers{{
    {"compute_units", &DeviceInfo::computeUnits},
    {"clock_mhz", &DeviceInfo::clockMHz},
    {"memory_bytes", &DeviceInfo::memoryBytes},
    {"max_buffer_bytes", &DeviceInfo::maxBufferBytes},
    {"local_memory_bytes", &DeviceInfo::localBytes},
    {"reported_cache_bytes", &DeviceInfo::cacheBytes},
    {"cache_line_bytes", &DeviceInfo::cacheLineBytes},
    {"max_workgroup", &DeviceInfo::maxWorkgroup},
}};

constexpr std::array<DeviceField<std::int64_t>, 2> deviceLimits{{
    {"available_memory_bytes", &DeviceInfo::availableBytes},
    {"available_cores", &DeviceInfo::availableCores},
}};

constexpr std::array<DeviceField<std::vector<std::int64_t>>, 2> deviceLists{{
    {"system_cache_bytes", &DeviceInfo::systemCacheBytes},
    {"measured_cache_bytes", &DeviceInfo::measuredCacheBytes},
}};

Json figuresJson(const Keyed<double>& figures) {
    Json json = Json::object();
    for (const auto& [key, figure] : figures) {
        json[key] = figure;
    }
    return json;
}

/// Figures are bounded so that no axis or ratio made from them can overflow.
double figureFrom(const Field& field) {
    const double figure = field.number();
    if (figure != 0 && (figure < 1e-30 || figure > 1e30)) {
        field.refuse("must be 0, or from 1e-30 to 1e30");
    }
    return figure;
}

double positiveFrom(const Field& field) {
    const double figure = figureFrom(field);
    if (figure == 0) {
        field.refuse("must be above 0");
    }
    return figure;
}

Keyed<double> figuresFrom(const Field& field) {
    Keyed<double> figures;
    for (const auto& [key, member] : field.members()) {
        figures.set(key, figureFrom(member));
    }
    return figures;
}

Values valuesFrom(const Field& field) {
    Values values;
    for (const Field& item : field.items()) {
        values.push_back(item.value());
    }
    return values;
}

/// Bounded so that the sizes that are worked out from it cannot overflow.
std::int64_t amountFrom(const Field& field) {
    if (field.integer() < 0 || field.integer() > pow2(60)) {
        field.refuse("must be from 0 to 2^60");
    }
    return field.integer();
}

WrongMap mapFrom(const Field& field) {
    WrongMap map = WrongMap::blank(field["buffer"].text(),
                                   std::max<std::int64_t>(amountFrom(field["rows"]), 1),
                                   std::max<std::int64_t>(amountFrom(field["columns"]), 1));
    const std::vector<Field> rows = field["cells"].items();
    for (std::size_t i = 0; i < map.cells.size(); ++i) {
        if (rows.size() != map.cells.size() || rows[i].text().size() != map.cells[i].size()) {
            field["cells"].refuse("does not fit the rows and columns");
        }
        map.cells[i] = rows[i].text();
    }
    return map;
}

int smallNumberFrom(const Field& field) {
    const std::int64_t number = field.integer();
    if (number < 0 || number > 1'000'000) {
        field.refuse("must be from 0 to 1000000");
    }
    return static_cast<int>(number);
}

} // namespace

Json toJson(const Value& value) {
    return std::visit([](const auto& content) { return Json(content); }, value);
}

Json toJson(const Params& params) {
    Json json = Json::object();
    for (const auto& [key, value] : params) {
        json[key] = toJson(value);
    }
    return json;
}

Params paramsFrom(const Field& field) {
    Params params;
    for (const auto& [key, member] : field.members()) {
        params.set(key, member.value());
    }
    return params;
}

Json toJson(const Request& request) {
    Json values = Json::object();
    for (const auto& [key, list] : request.values) {
        values[key] = jsonArray(list);
    }
    Json json{{"devices", request.devices},
              {"values", values},
              {"settings", toJson(request.settings)},
              {"x", request.x},
              {"series", request.series}};
    if (!request.source.empty()) {
        json["source"] = request.source;
        json["timeout_s"] = request.timeoutSeconds;
    }
    return json;
}

Request requestFrom(const Field& field) {
    Request request{.settings = paramsFrom(field["settings"]),
                    .x = field["x"].text(),
                    .series = field["series"].text(),
                    .source = field["source"].text()};
    if (std::ssize(request.source) > limits::sourceBytes) {
        field["source"].refuse("is longer than the limit of 1 MiB");
    }
    if (field.has("timeout_s")) {
        request.timeoutSeconds =
            std::clamp<std::int64_t>(field["timeout_s"].integer(), 1, limits::timeoutSeconds);
    }
    for (const Field& device : field["devices"].items()) {
        request.devices.push_back(smallNumberFrom(device));
    }
    for (const auto& [key, list] : field["values"].members()) {
        request.values.set(key, valuesFrom(list));
    }
    return request;
}

Json toJson(const DeviceInfo& device) {
    Json json{
        {"number", device.number}, {"name", device.name}, {"type", deviceKindWord(device.kind)}};
    for (const auto& [key, member] : deviceTexts) {
        json[key] = device.*member;
    }
    for (const auto& [key, member] : deviceNumbers) {
        json[key] = device.*member;
    }
    if (!device.host.empty()) {
        json["host"] = device.host;
    }
    if (device.isRecorded()) {
        json["id"] = device.recordedAs;
    }
    json["fp64"] = device.fp64;
    json["shares_host_memory"] = device.sharesHostMemory;
    if (device.peakGbPerS > 0) {
        json["measured_peak_gb_per_s"] = device.peakGbPerS;
    }
    for (const auto& [key, member] : deviceLimits) {
        if (device.*member > 0) {
            json[key] = device.*member;
        }
    }
    if (device.peakControlGbPerS > 0) {
        json["peak_control_gb_per_s"] = device.peakControlGbPerS;
    }
    for (const auto& [key, member] : deviceLists) {
        if (!(device.*member).empty()) {
            json[key] = device.*member;
        }
    }
    if (!device.modelConstants.empty()) {
        json["model_constants"] = figuresJson(device.modelConstants);
    }
    return json;
}

DeviceInfo deviceFrom(const Field& field) {
    DeviceInfo device{.number = smallNumberFrom(field["number"]),
                      .name = field["name"].text(),
                      .kind = field["type"].oneOf(deviceKindWords, DeviceKind::Other),
                      .host = field["host"].text(),
                      .recordedAs = field["id"].text(),
                      .fp64 = field["fp64"].flag(),
                      .sharesHostMemory = field["shares_host_memory"].flag(),
                      .peakGbPerS = figureFrom(field["measured_peak_gb_per_s"]),
                      .peakControlGbPerS = figureFrom(field["peak_control_gb_per_s"]),
                      .modelConstants = figuresFrom(field["model_constants"])};
    for (const auto& [key, member] : deviceLists) {
        for (const Field& level : field[key].items()) {
            (device.*member).push_back(amountFrom(level));
        }
    }
    for (const auto& [key, member] : deviceTexts) {
        device.*member = field[key].text();
    }
    for (const auto& [key, member] : deviceNumbers) {
        device.*member = amountFrom(field[key]);
    }
    for (const auto& [key, member] : deviceLimits) {
        device.*member = amountFrom(field[key]);
    }
    return device;
}

Json toJson(const RunStarted& start) {
    Json json{{"experiment", start.request.experiment},
              {"program_version", start.programVersion},
              {"date", start.date},
              {"devices", jsonArray(start.devices)},
              {"request", toJson(start.request)},
              {"planned_points", start.plannedPoints},
              {"x_values", jsonArray(start.xValues)},
              {"labels", toJson(start.labels)}};
    if (start.recording) {
        json["recording"] = true;
    }
    return json;
}

RunStarted startFrom(const Field& field, const Catalogue& catalogue) {
    RunStarted start{.request = requestFrom(field["request"]),
                     .programVersion = field["program_version"].text(),
                     .date = field["date"].text(),
                     .plannedPoints = field["planned_points"].integer(),
                     .xValues = valuesFrom(field["x_values"]),
                     .labels = labelsFrom(field["labels"]),
                     .recording = field["recording"].flag()};
    start.request.experiment = field.required("experiment").text();
    for (const Field& device : field["devices"].items()) {
        start.devices.push_back(deviceFrom(device));
    }
    catalogue.label(start);
    return start;
}

Json toJson(const Point& point) {
    Json json{{"params", toJson(point.params)},
              {"status", statusWord(point.status)},
              {"flags", point.flags}};
    for (const KernelUse& kernel : point.kernels) {
        json["kernels"].push_back({{"name", kernel.name},
                                   {"options", kernel.options},
                                   {"groups", kernel.groups},
                                   {"group_size", kernel.groupSize}});
    }
    if (!point.ok()) {
        json["reason"] = point.reason;
        if (point.diagnostics) {
            json["diagnostics"] = {{"values_differing", point.diagnostics->count},
                                   {"first_position", point.diagnostics->first},
                                   {"mean_difference", point.diagnostics->meanDifference}};
            if (const std::optional<WrongMap>& map = point.diagnostics->map) {
                json["diagnostics"]["map"] = {{"buffer", map->buffer},
                                              {"rows", map->rows},
                                              {"columns", map->columns},
                                              {"cells", map->cells}};
            }
        }
        return json;
    }
    json["bytes"] = point.bytes;
    json["median_s"] = point.medianSeconds;
    if (point.cv) {
        json["cv"] = *point.cv;
    }
    json["metrics"] = figuresJson(point.metrics);
    for (const Phase& phase : point.phases) {
        json["phases"].push_back(
            {{"name", phase.name}, {"device", phase.device}, {"median_s", phase.seconds}});
    }
    for (const Span& span : point.timeline) {
        json["timeline"].push_back(
            {{"stage", span.stage}, {"start_s", span.startSeconds}, {"end_s", span.endSeconds}});
    }
    if (point.control) {
        json["control"] = {{"before_gb_per_s", point.control->beforeGbPerS},
                           {"after_gb_per_s", point.control->afterGbPerS}};
    }
    if (!point.samplesSeconds.empty()) {
        json["timer"] = point.timer;
        json["stopped_by"] = point.stoppedBy;
        json["retakes"] = point.retakes;
        json["samples_s"] = point.samplesSeconds;
    }
    return json;
}

Point pointFrom(const Field& field) {
    const auto* word = std::ranges::find(statusWords, field.required("status").text());
    if (word == statusWords.end()) {
        field["status"].refuse("must be ok, unsupported, wrong or error");
    }
    Point point{.params = paramsFrom(field.required("params")),
                .status = static_cast<Status>(word - statusWords.begin())};
    for (const Field& flag : field["flags"].items()) {
        point.flags.push_back(flag.text());
    }
    for (const Field& kernel : field["kernels"].items()) {
        point.kernels.push_back({kernel["name"].text(), kernel["options"].text(),
                                 amountFrom(kernel["groups"]), amountFrom(kernel["group_size"])});
    }
    if (!point.ok()) {
        point.reason = field["reason"].text();
        if (field.has("diagnostics")) {
            const Field found = field["diagnostics"];
            point.diagnostics = {
                found["values_differing"].integer(), found["first_position"].integer(),
                found["mean_difference"].number(),
                found.has("map") ? std::optional(mapFrom(found["map"])) : std::nullopt};
        }
        return point;
    }
    point.bytes = field["bytes"].integer();
    point.medianSeconds = positiveFrom(field.required("median_s"));
    if (field.has("cv")) {
        point.cv = figureFrom(field["cv"]);
    }
    point.metrics = figuresFrom(field["metrics"]);
    for (const Field& phase : field["phases"].items()) {
        point.phases.push_back({phase["name"].text(), smallNumberFrom(phase["device"]),
                                figureFrom(phase["median_s"])});
    }
    for (const Field& span : field["timeline"].items()) {
        point.timeline.push_back(
            {span["stage"].text(), figureFrom(span["start_s"]), figureFrom(span["end_s"])});
    }
    if (field.has("control")) {
        point.control = {positiveFrom(field["control"]["before_gb_per_s"]),
                         positiveFrom(field["control"]["after_gb_per_s"])};
    }
    point.timer = field["timer"].text();
    point.stoppedBy = field["stopped_by"].text();
    point.retakes = smallNumberFrom(field["retakes"]);
    for (const Field& sample : field["samples_s"].items()) {
        point.samplesSeconds.push_back(positiveFrom(sample));
    }
    return point;
}

Json toJson(const RunFinished& end) {
    Json json{{"complete", end.complete}};
    if (!end.failure.empty()) {
        json["failure"] = end.failure;
    }
    if (!end.printed.empty()) {
        json["printed"] = end.printed;
    }
    for (const CompilerError& error : end.compilerErrors) {
        json["compiler_errors"].push_back(
            {{"line", error.line}, {"column", error.column}, {"message", error.message}});
    }
    for (const Finding& finding : end.findings) {
        json["findings"].push_back({{"label", finding.label},
                                    {"text", finding.text},
                                    {"series", toJson(finding.series)},
                                    {"figures", figuresJson(finding.figures)}});
    }
    return json;
}

RunFinished endFrom(const Field& field) {
    RunFinished end{.complete = field["complete"].flag(),
                    .failure = field["failure"].text(),
                    .printed = field["printed"].text()};
    for (const Field& error : field["compiler_errors"].items()) {
        const auto place = [&](const char* key) {
            return static_cast<int>(std::min(amountFrom(error[key]), limits::sourceBytes));
        };
        end.compilerErrors.push_back({place("line"), place("column"), error["message"].text()});
    }
    for (const Field& finding : field["findings"].items()) {
        end.findings.push_back({finding["label"].text(), finding["text"].text(),
                                paramsFrom(finding["series"]), figuresFrom(finding["figures"])});
    }
    return end;
}

Json toJson(const Event& event) {
    constexpr std::array keys{"started", "point", "note", "device", "finished"};
    const auto line = [key = keys.at(event.index())]<class Part>(const Part& part) -> Json {
        if constexpr (std::is_same_v<Part, Note>) {
            return {{key, noteText(part)}, {"details", detailsJson(part)}};
        } else {
            return {{key, toJson(part)}};
        }
    };
    return std::visit(line, event);
}

std::optional<Event> eventFrom(const Field& field, const Catalogue& catalogue) {
    if (field.has("started")) {
        return startFrom(field["started"], catalogue);
    }
    if (field.has("point")) {
        return pointFrom(field["point"]);
    }
    if (field.has("note")) {
        return noteFrom(field["note"], field["details"]);
    }
    if (field.has("device")) {
        return deviceFrom(field["device"]);
    }
    return field.has("finished") ? std::optional<Event>(endFrom(field["finished"])) : std::nullopt;
}

} // namespace stridescope
