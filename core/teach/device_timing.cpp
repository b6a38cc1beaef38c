#include "core/teach/device_timing.h"

#include "core/model/settings.h"
#include "core/system/files.h"
#include "core/system/system.h"
#include "core/teach/kernel_examiner.h"
#include "core/text/run_text.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

constexpr std::int64_t caseSeconds = 60;

struct NativeRun {
    RunRecord record;
    std::string output;
};

/// Throws for a run that gives no time and is not found wrong.
NativeRun runNatively(Request request, Executor& executor, const std::stop_token& stop) {
    makeFolder(system::stateFolder());
    request.dump = system::stateFolder() /
                   fmt::format("result-{}-{}", system::hostName(), system::processId());
    NativeRun run;
    executor.run(
        request, [&](const Event& event) { run.record.apply(event); }, stop);
    const bool isOk = run.record.end.complete && run.record.count(Status::Ok) > 0;
    run.output = isOk ? readFile(request.dump, limits::binaryBytes) : "";
    std::error_code ignored;
    std::filesystem::remove(request.dump, ignored);
    if (stop.stop_requested()) {
        throw Stopped();
    }
    if (!isOk && run.record.count(Status::Wrong) == 0) {
        throw DeviceError(run.record.points.empty() ? run.record.end.failure
                                                    : run.record.points.front().reason);
    }
    return run;
}

/// Its trace has only the comparison.
Trace compared(const NativeRun& own, const NativeRun& right) {
    if (own.record.count(Status::Wrong) > 0) {
        return {.wrongResult = own.record.points.front().reason};
    }
    const Header header = parseHeader(right.record.start.request.source.text());
    const FilePoint point =
        filePointOf(header, withDefaults(header, right.record.points.front().params),
                    factsOf(right.record.start.devices.front()));
    const auto resultsIn = [&](const std::string& dump) {
        Results results;
        std::span rest = std::as_bytes(std::span(dump));
        for (const PlannedBuffer& buffer : point.buffers) {
            const auto bytes =
                static_cast<std::size_t>(buffer.line->isChecked() ? buffer.bytes() : 0);
            if (bytes > rest.size()) {
                throw DeviceError("The device has given too short a result.");
            }
            results.emplace_back(rest.data(), rest.data() + bytes);
            rest = rest.subspan(bytes);
        }
        return results;
    };
    const Results results = resultsIn(own.output);
    Trace trace;
    compareLarge(
        header, point, [&](std::size_t buffer) { return std::span(results[buffer]); },
        resultsIn(right.output), trace);
    return trace;
}

} // namespace

void timeAgainstReference(Examination& examination, const Exercise& exercise,
                          const Source& solution, Executor& executor, int device, std::int64_t salt,
                          const std::stop_token& stop) {
    const auto run = [&](const Source& source) {
        // The user has asked for the timing.
        Source code = GradedSource(exercise, source).source();
        code.setTrusted(true);
        return runNatively({.experiment = source.name(),
                            .devices = {device},
                            .settings = {{seedKey.name, seedOf(solution, salt)}},
                            .source = code,
                            .timeoutSeconds = caseSeconds},
                           executor, stop);
    };
    auto& [measured, details] = examination.kernels[""];
    try {
        const NativeRun reference = run(exercise.reference);
        if (reference.output.empty()) {
            throw DeviceError("The exercise's own kernel is wrong there. " +
                              reference.record.points.front().reason);
        }
        const NativeRun own = run(solution);
        const std::string name = devicesText(own.record);
        if (const Trace trace = compared(own, reference); !trace.wrongResult.empty()) {
            (trace.mayBeRounding ? examination.review : examination.fault) =
                fmt::format("On {}, its result at the full size {}. {}", name,
                            trace.mayBeRounding ? "differs, perhaps only by rounding" : "is wrong",
                            trace.wrongResult);
            return;
        }
        const double ownSeconds = own.record.points.front().medianSeconds;
        const double referenceSeconds = reference.record.points.front().medianSeconds;
        measured[Measure::SpeedUp] = referenceSeconds / ownSeconds;
        details[Measure::SpeedUp] =
            fmt::format("On {}, it took {} and the reference took {}.", name,
                        formatSeconds(ownSeconds), formatSeconds(referenceSeconds));
    } catch (const std::runtime_error& error) {
        (exercise.hasTimedGoal() ? examination.review : details[Measure::SpeedUp]) =
            fmt::format("It could not be timed. {}", error.what());
    }
}

} // namespace stridescope
