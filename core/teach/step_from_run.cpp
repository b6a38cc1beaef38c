#include "core/teach/step_from_run.h"

#include "core/execute/recorded_device.h"
#include "core/model/recorded_planner.h"
#include "core/model/settings.h"
#include "core/model/terms.h"
#include "core/teach/judge.h"
#include "core/text/run_text.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

/// The least request that gives the same run on the same devices.
Request withoutDefaults(const Experiment& experiment, const RunStarted& start,
                        const Catalogue& catalogue) {
    Request request = start.request;
    request.tune = false;
    request.hurried = false;
    const std::string id = start.devices.empty() ? "" : start.devices.front().recordedAs;
    // A recorded device has defaults of its own: the nearest values that it has.
    const SharedRecordedDevice recorded =
        isBuiltInRecording(id) ? recordedDeviceNamed({SharedCatalogue(), &catalogue}, id) : nullptr;
    const auto pointsOf = [&](const Request& asked) {
        return (recorded ? planRecordedRun(recorded->pointsOf(experiment), recorded->info(), asked)
                         : planRun(experiment, start.devices, asked))
            .points;
    };
    const auto givesSame = [&](const Request& other) {
        try {
            return !start.devices.empty() &&
                   std::ranges::equal(pointsOf(other), pointsOf(request), {}, &PlannedPoint::params,
                                      &PlannedPoint::params);
        } catch (const InputError&) {
            return false;
        }
    };
    for (const auto& [key, values] : start.request.values) {
        Request shorter = request;
        shorter.values.erase(key);
        request = givesSame(shorter) ? shorter : request;
    }
    // Nobody chose the settings of a recording.
    for (const auto& [key, value] : resolvedSettings({})) {
        if (const Value* own = request.settings.find(key);
            own && (*own == value || start.recording)) {
            request.settings.erase(key);
        }
    }
    request.devices.clear();
    return request;
}

struct Place {
    Reading reading;
    std::string text;
};

/// The end of a sweep that the device chooses is named as an end, because its value may differ.
Place placeOf(const RunRecord& record, const Point& point, const Request& asked) {
    std::vector<std::string> keys = record.seriesKeys();
    keys.push_back(record.start.request.x);
    Place place;
    std::vector<std::string> parts;
    for (const std::string& key : keys) {
        const Parameter parameter = describeParameter(record, key);
        const Value& value = point.params.at(key);
        const auto ends = std::ranges::minmax(
            record.points, {}, [&](const Point& each) { return each.params.at(key); });
        const bool mayMove = !asked.values.contains(key) && parameter.kind != Kind::Choice &&
                             parameter.kind != Kind::Integer;
        const char* end = !mayMove                           ? nullptr
                          : value == ends.max.params.at(key) ? "largest"
                          : value == ends.min.params.at(key) ? "smallest"
                                                             : nullptr;
        place.reading.at.set(key, end ? Value(end) : value);
        parts.push_back(end ? fmt::format("the {} {}", end, lowerCase(parameter.label))
                            : parameterText(parameter, value));
    }
    place.text = joined(parts, ", ");
    return place;
}

} // namespace

LessonStep stepFrom(const RunRecord& record, std::size_t a, std::size_t b,
                    const std::string& explanation, const Catalogue& catalogue) {
    const Request& made = record.start.request;
    if (record.isEdited()) {
        throw InputError("A lesson cannot hold an edit of a built-in kernel. Use the original, or "
                         "a kernel file of your own.");
    }
    if (a == b) {
        throw InputError("A step must compare two different points.");
    }
    const SharedExperiment experiment = declaredExperiment(catalogue, made.experiment, made.source);
    const Request request = withoutDefaults(*experiment, record.start, catalogue);
    const Place first = placeOf(record, record.points.at(a), request);
    const Place second = placeOf(record, record.points.at(b), request);
    LessonStep step{.title = experiment->title,
                    .question = inTerms(fmt::format(
                        "Which case has the higher {}? Case A: {}. Case B: {}.",
                        lowerCase(experiment->metrics.front().label), first.text, second.text)),
                    .request = request,
                    .devices = std::max(1, static_cast<int>(record.start.devices.size())),
                    .a = first.reading,
                    .b = second.reading,
                    .answers = {{"B is clearly higher", 0.8},
                                {"They are about the same", 1.25},
                                {"A is clearly higher"}},
                    .recordings = {asStepRecording(record)},
                    .needsGpu = !record.start.devices.empty() &&
                                record.start.devices.front().kind == DeviceKind::Gpu};
    const StepOutcome outcome = judge(step, record);
    if (!outcome.answer) {
        throw InputError(outcome.figures + " " + outcome.text + " Choose two other points.");
    }
    step.answers[*outcome.answer].effect = true;
    step.answers[*outcome.answer].explanation = explanation;
    return step;
}

} // namespace stridescope
