// The command that models one point.
#include "app/cli/commands.h"
#include "app/cli/target.h"
#include "app/cli/terminal_run.h"
#include "core/execute/child_executor.h"
#include "core/execute/simulation.h"
#include "core/experiments/calibration.h"
#include "core/explain/cpu_diagnosis.h"
#include "core/explain/trace_text.h"
#include "core/model/planner.h"
#include "core/model/strings.h"
#include "core/page/pages.h"
#include "core/system/encoding.h"

#include <fmt/format.h>

namespace stridescope::cli {
namespace {

void checkCovered(const Experiment& experiment, const Catalogue& catalogue) {
    if (!experiment.accesses) {
        std::vector<std::string> ids;
        for (const Experiment* other : picturedExperiments(catalogue)) {
            ids.push_back(other->id);
        }
        throw InputError(fmt::format("The access model does not cover {}. It covers {}.",
                                     experiment.id, joined(ids, ", ")));
    }
}

/// Measures the constants of a real GPU that has none yet. Gives the exit code of that run.
int calibrate(const Catalogue& catalogue, const Target& target, DeviceInfo& device) {
    if (!target.isReal() || device.kind != DeviceKind::Gpu || device.isSimulator() ||
        !device.modelConstants.empty()) {
        return exitDone;
    }
    complain("Measuring the constants of " + device.name +
             " for the limit model. This is needed only once.");
    return runInTerminal(catalogue, *target.executor, {calibrationId, {device.number}},
                         [&](const RunRecord& record) { device = record.start.devices.front(); });
}

Target oneTarget(const SharedCatalogue& catalogue, const std::string& device,
                 const RemoteArguments& remote) {
    Target target = targetOf(catalogue, device, remote);
    if (target.devices.size() > 1) {
        throw InputError("explain takes one device at a time.");
    }
    return target;
}

std::optional<double> recordedSeconds(const Target& target, const Experiment& experiment,
                                      const Params& params) {
    const RecordedPoints* recorded = target.recorded ? target.recorded->find(experiment) : nullptr;
    const Point* point = recorded ? recorded->find(params) : nullptr;
    return point ? std::optional(point->medianSeconds) : std::nullopt;
}

/// Adds the point's curve and its test from a real CPU, or the curve from a recorded one. Gives the
/// exit code of those runs.
int addRuns(const Catalogue& catalogue, const Target& target, const Experiment& experiment,
            const Params& params, CpuDiagnosis& diagnosis) {
    if (target.recorded) {
        if (const RecordedPoints* points = target.recorded->find(experiment)) {
            addMeasurements(
                diagnosis, experiment, params,
                {.start = {.devices = {target.device()}}, .points = points->recorded().points});
        }
        return exitDone;
    }
    std::vector<Request> requests{curveThrough(experiment, params)};
    if (diagnosis.test) {
        Request& test = requests.emplace_back(curvesOfTest(experiment, *diagnosis.test));
        test.values.set(test.x, {params.at(test.x)});
        for (const auto& [key, value] : diagnosis.test->before) {
            if (value != params.at(key)) {
                test.values.set(key, {params.at(key), value});
            }
        }
    }
    for (Request& request : requests) {
        request.devices = target.devices;
        const int code =
            runInTerminal(catalogue, *target.executor, request, [&](const RunRecord& record) {
                addMeasurements(diagnosis, experiment, params, record);
            });
        if (code != exitDone) {
            return code;
        }
    }
    return exitDone;
}

/// A long run says how far it is, and how long it may still take.
void tellProgress(const TraceProgress& progress) {
    static int tenths = -1;
    if (const auto now = static_cast<int>(10 * progress.share);
        progress.secondsLeft > 2 && std::exchange(tenths, now) != now) {
        complain(progressText(progress) + " Ctrl-C stops it.");
    }
}

/// Under its file's name, so that an editor can go to the lines that the messages name.
Source editIn(const std::string& path, const std::string& experiment) {
    const Source source = sourceIn(path, experiment);
    std::vector<Source::File> files = source.files();
    files.front().name = system::validUtf8(std::filesystem::path(path).filename().string());
    // The name's ending gives the language.
    return languageOf(files.front().name) == source.language() ? source.withFiles(files) : source;
}

int explainTrace(const SharedCatalogue& catalogue, const Subject& subject,
                 const ExplainArguments& arguments, const std::vector<std::string>& failing) {
    const Experiment& experiment = *subject.experiment;
    const Source source =
        arguments.source ? editIn(*arguments.source, experiment.id) : subject.source;
    if (arguments.source && experiment.listing.shape.empty()) {
        throw InputError(experiment.id +
                         " has no built-in kernel to edit, so it takes no --source.");
    }
    const bool isNamed = !arguments.device.empty() || arguments.remote.via;
    const Target target = oneTarget(
        catalogue, isNamed ? arguments.device : builtInRecordingIds.front(), arguments.remote);
    DeviceInfo device = target.device();
    const Params params = pointOn(
        device, experiment, valuesOfPoint("explain", experiment.parameters, arguments.values));
    const Assumptions assumed =
        assumptionsFor(device.isCpu() ? modelGpu() : device,
                       valuesOfPoint("explain", assumptionParameters(), arguments.assumptions));
    const std::int64_t timeout = arguments.timeout.empty() ? 0 : timeoutIn(arguments.timeout);
    if (const int code = calibrate(*catalogue, target, device); code != exitDone) {
        return code;
    }
    const TraceRequest usual = traceRequestFor(device);
    const TraceRequest request{experiment.id,
                               source,
                               params,
                               Settings().seed,
                               assumed,
                               usual.hardware,
                               arguments.whole ? Patience::Whole : Patience::Waiting,
                               timeout,
                               usual.facts};
    const Trace trace = simulate(*catalogue, request, {.progress = tellProgress});
    const std::optional<Prediction> prediction = predictTrace(request, trace, device);
    const LimitReport limits{device, prediction,
                             source.empty() && !trace.isShrunk
                                 ? recordedSeconds(target, experiment, params)
                                 : std::nullopt};
    writeEach({{arguments.html, [&] {
                    return traceHtml(request,
                                     source.empty() && experiment.file ? experiment.file->source
                                                                       : source,
                                     trace, limits);
                }}});
    if (arguments.html != "-" && (trace.groups > 0 || !trace.problems.empty())) {
        print(arguments.json ? traceJson(request, trace, limits)
                             : traceText(request, trace, limits));
    }
    if (!trace.failure.empty()) {
        complain(trace.failure);
    }
    return trace.isSound() && !failsOn(failing, findingsOf(trace, prediction)) ? exitDone
                                                                               : exitFailed;
}

} // namespace

int explain(const SharedCatalogue& catalogue, const Subject& subject,
            const ExplainArguments& arguments) {
    const std::vector<std::string> failing = kindsToFailOn(arguments.failOn);
    checkDestinations({arguments.html, arguments.json ? "-" : ""});
    const char* const measureRefusal =
        "--measure is for the built-in kernel of stride, on a real CPU that --device names.";
    if (arguments.measure && (arguments.source || !subject.experiment->steps)) {
        throw InputError(measureRefusal);
    }
    if (arguments.source || subject.experiment->file ||
        (subject.experiment->glance && !subject.experiment->accesses)) {
        return explainTrace(catalogue, subject, arguments, failing);
    }
    if (arguments.whole || !arguments.timeout.empty() || !arguments.html.empty()) {
        throw InputError(
            "--whole, --timeout and --html are for the trace of a kernel file, or of an edit "
            "that --source names.");
    }
    const Experiment& experiment = *subject.experiment;
    checkCovered(experiment, *catalogue);
    const Params assumptions =
        valuesOfPoint("explain", assumptionParameters(), arguments.assumptions);
    Params params = valuesOfPoint("explain", experiment.parameters, arguments.values);
    DeviceInfo device = modelGpu();
    std::optional<Target> target;
    if (!arguments.device.empty() || arguments.remote.via) {
        target = oneTarget(catalogue, arguments.device, arguments.remote);
        device = target->device();
        params = pointOn(device, experiment, params);
    }
    if (arguments.measure && !(device.isCpu() && device.isReal())) {
        throw InputError(measureRefusal);
    }
    // Before any calibration, so that bad assumptions are refused at once.
    const AccessPicture picture =
        pictureOf(experiment, device, params, assumptionsFor(device, assumptions));
    std::optional<LimitReport> limits;
    if (target) {
        if (const int code = calibrate(*catalogue, *target, device); code != exitDone) {
            return code;
        }
        limits = {device, predictPoint(experiment, device, params),
                  recordedSeconds(*target, experiment, params),
                  diagnoseCpu(experiment, device, params)};
        if (limits->cpu && (arguments.measure || target->recorded)) {
            if (const int code = addRuns(*catalogue, *target, experiment, params, *limits->cpu);
                code != exitDone) {
                return code;
            }
        }
    }
    print(arguments.json ? explanationJson(picture, limits) : explanationText(picture, limits));
    return exitDone;
}

} // namespace stridescope::cli
