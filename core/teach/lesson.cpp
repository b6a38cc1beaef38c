#include "core/teach/lesson.h"

#include "core/model/errors.h"
#include "core/model/settings.h"
#include "core/teach/judge.h"
#include "core/text/run_text.h"

#include <fmt/format.h>

namespace stridescope {

namespace {

Reading readingOf(const RunRecord& record, const Point& point) {
    std::vector<std::string> keys = record.seriesKeys();
    keys.push_back(record.start.request.x);
    Reading reading;
    for (const std::string& key : keys) {
        reading.at.set(key, point.params.at(key));
    }
    return reading;
}

} // namespace

LessonStep stepFrom(const RunRecord& record, std::size_t a, std::size_t b,
                    const std::string& explanation, const Catalogue& catalogue) {
    if (record.isEdited()) {
        throw InputError("A lesson cannot hold an edited kernel. Go back to the original first.");
    }
    if (namesKernelFile(record.start.request.experiment)) {
        throw InputError("A lesson cannot hold a kernel file.");
    }
    if (a == b) {
        throw InputError("A step must compare two different points.");
    }
    const Experiment& experiment = catalogue.named(record.start.request.experiment);
    LessonStep step{.title = experiment.title,
                    .request = record.start.request,
                    .devices = std::max(1, static_cast<int>(record.start.devices.size())),
                    .a = readingOf(record, record.points.at(a)),
                    .b = readingOf(record, record.points.at(b)),
                    .recordings = {record}};
    step.request.devices.clear();
    step.recordings.front().start.recording = true;
    step.question =
        fmt::format("{}: how does {} compare with {}?", metricTitle(experiment.metrics.front()),
                    placeText(record, record.points[a]), placeText(record, record.points[b]));
    const auto differs = [&](const char* way) {
        return fmt::format("Clearly {} at {} than at {}", way, placeText(record, record.points[a]),
                           placeText(record, record.points[b]));
    };
    step.answers = {{differs("lower"), 0.8}, {"About the same at both", 1.25}, {differs("higher")}};
    const StepOutcome outcome = judge(step, record);
    if (!outcome.answer) {
        throw InputError(outcome.figures + " " + outcome.text + " Choose two other points.");
    }
    step.answers[*outcome.answer].effect = true;
    step.answers[*outcome.answer].explanation = explanation;
    return step;
}

const RunRecord* recordingOn(const LessonStep& step, const DeviceInfo& device) {
    const auto found = std::ranges::find_if(step.recordings, [&](const RunRecord& record) {
        return !record.start.devices.empty() && record.start.devices.front().name == device.name;
    });
    return found == step.recordings.end() ? nullptr : &*found;
}

Request requestFor(const LessonStep& step, int chosen, const Devices& all) {
    Request request = step.request;
    request.devices = {chosen};
    for (const DeviceInfo& device : all) {
        if (device.number != chosen && std::ssize(request.devices) < step.devices) {
            request.devices.push_back(device.number);
        }
    }
    if (std::ssize(request.devices) < step.devices) {
        throw InputError(fmt::format("This step needs {} devices, and this machine has {}.",
                                     step.devices, all.size()));
    }
    return request;
}

} // namespace stridescope
