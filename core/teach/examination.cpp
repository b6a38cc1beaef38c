#include "core/teach/examination.h"

#include "core/explain/trace_text.h"
#include "core/language/kernel_file.h"
#include "core/model/settings.h"
#include "core/model/work.h"
#include "core/system/files.h"
#include "core/system/system.h"
#include "core/teach/text_key.h"
#include "core/text/run_text.h"
#include "core/trace/file_trace.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

/// For a run on a real device.
constexpr std::int64_t caseSeconds = 60;

/// Handing a file in adds the student's name, which must not change its score.
std::int64_t seedOf(const Source& solution, std::int64_t salt) {
    return keyOf(withAuthor(solution.text(), {}), salt);
}

const char* hintFor(ProblemKind kind) {
    constexpr std::array hints{
        "The size is not always a multiple of the ⟦work-group size⟧, so the last ⟦work-group⟧ may "
        "have ⟦work-item⟧s with nothing to do. Guard each access with a condition.",
        "⟦Work-item⟧s run in no fixed order. A barrier orders those of one ⟦work-group⟧, and "
        "nothing orders different ⟦work-group⟧s.",
        "Put the condition around the loads and stores, and leave the barrier outside it.",
        "No variable and no memory starts at zero. That also holds for the part of a tile that "
        "lies "
        "beyond the edge of the data.",
        "If only some sizes fail, check that the run line rounds the number of ⟦work-group⟧s up."};
    const std::size_t place = static_cast<std::size_t>(kind) - 1;
    return place < hints.size() ? hints.at(place) : "";
}

/// The fault and its hint, or nothing.
Examination faultIn(const Trace& trace, const Params& params, const GradedSource& graded) {
    const std::string where = "The case " + differingValues(params, {}) + " failed. ";
    if (!trace.problems.empty()) {
        Diagnostic problem = trace.problems.front();
        problem.at.line = graded.origin(problem.at.line);
        return {where + diagnosticText(problem), hintFor(kindOf(problem.cause))};
    }
    if (!trace.errors.empty() && trace.groups == 0) {
        const Diagnostic& error = trace.errors.front();
        return {SourceError(graded.origin(error.at.line), whatText(error)).what(),
                "The file must compile, and its run line must work at every size."};
    }
    if (!trace.failure.empty()) {
        Diagnostic error =
            trace.errors.empty() ? Diagnostic{.message = trace.failure} : trace.errors.front();
        error.at.line = graded.origin(error.at.line);
        return {where + diagnosticText(error)};
    }
    if (!trace.wrongResult.empty()) {
        return {where + trace.wrongResult,
                trace.standard == Trace::Standard::OtherInputs
                    ? "Look for a whole-number type that drops fractions, and for code that counts "
                      "on small or positive numbers."
                    : "Work out by hand which ⟦work-item⟧ should write this element. If only some "
                      "sizes "
                      "fail, check that the run line rounds the number of ⟦work-group⟧s up."};
    }
    return {};
}

/// Names the access that wastes the most, if any does.
std::string worstAccess(const Trace& trace, Space space) {
    const TracedAccess* worst = nullptr;
    for (const TracedAccess& access : trace.accesses) {
        if (access.space == space &&
            access.cost - access.ideal > (worst ? worst->cost - worst->ideal : 0)) {
            worst = &access;
        }
    }
    return worst ? fmt::format("{}: {}.", accessTitle(*worst), costText(*worst)) : "";
}

Examination measuresOf(const Trace& trace, const Header& header, const Header& reference,
                       const Params& params) {
    const FilePoint data = filePointOf(reference, withDefaults(reference, params));
    std::int64_t outputs = 0;
    for (const PlannedBuffer& buffer : data.buffers) {
        outputs += buffer.line->isChecked() ? buffer.count : 0;
    }
    std::int64_t sectors = 0;
    std::int64_t conflicts = 0;
    for (const TracedAccess& access : trace.accesses) {
        sectors += access.space == Space::Global ? access.cost : 0;
        conflicts += access.space == Space::Local && access.motion != Motion::Atomic
                         ? access.cost - access.ideal
                         : 0;
    }
    std::int64_t groups = 0;
    for (const PlannedLaunch& launch : filePointOf(header, withDefaults(header, {})).launches) {
        groups = std::max(groups, volumeOf(launch.groups));
    }
    const std::int64_t ideal = ceilDiv(data.bytes, Assumptions().sectorBytes);
    return {.measured = {{Measure::Sectors, amount(sectors) / amount(ideal)},
                         {Measure::BankConflicts, amount(conflicts)},
                         {Measure::Loads, amount(trace.loadedElements) / amount(outputs)},
                         {Measure::Atomics, amount(trace.atomics)},
                         {Measure::WorkGroups, amount(groups)}},
            .details = {{Measure::Sectors, worstAccess(trace, Space::Global)},
                        {Measure::BankConflicts, worstAccess(trace, Space::Local)}}};
}

struct NativeRun {
    RunRecord record;
    std::string output;
};

/// Throws for a run that gives no time.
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
    if (!isOk) {
        throw DeviceError(run.record.points.empty() ? run.record.end.failure
                                                    : run.record.points.front().reason);
    }
    return run;
}

bool haveSameOutput(const NativeRun& own, const NativeRun& right, const Header& header) {
    const Params params = withDefaults(header, right.record.points.front().params);
    const auto ownBytes = std::as_bytes(std::span(own.output));
    const auto rightBytes = std::as_bytes(std::span(right.output));
    std::size_t at = 0;
    for (const PlannedBuffer& buffer :
         filePointOf(header, params, factsOf(right.record.start.devices.front())).buffers) {
        const Scalar& type = buffer.line->type;
        const double size = type.typicalSize(
            rightBytes.subspan(at, std::min<std::size_t>(buffer.bytes(), rightBytes.size() - at)));
        for (std::int64_t i = 0; buffer.line->isChecked() && i < buffer.count; ++i) {
            if (at + type.bytes > std::min(ownBytes.size(), rightBytes.size()) ||
                !type.matches(&ownBytes[at], &rightBytes[at], {header.tolerance, size})) {
                return false;
            }
            at += type.bytes;
        }
    }
    return true;
}

} // namespace

Examination examine(const Exercise& exercise, const Source& solution, std::int64_t salt,
                    const Attendance& attendance) {
    std::optional<GradedSource> graded;
    try {
        if (trimmed(solution.text()).empty()) {
            return {"The file is empty."};
        }
        solution.checkSize();
        graded.emplace(exercise, solution);
        const Header header = parseHeader(graded->source().text());
        TraceRequest request{.experiment = solution.name(),
                             .source = graded->source(),
                             .seed = seedOf(solution, salt),
                             .patience = Patience::Whole,
                             .reference = GradedSource(exercise, exercise.reference).source()};
        Trace trace;
        for (const Params& params : exercise.cases) {
            request.params = params;
            ++request.seed;
            trace = traceOrFailure(request, [&] { return traceOfSolution(request, attendance); });
            if (Examination found = faultIn(trace, params, *graded); !found.isCorrect()) {
                return found;
            }
        }
        return measuresOf(trace, header, parseHeader(request.reference.text()), request.params);
    } catch (const SourceError& error) {
        const int line = graded ? graded->origin(error.place.at.line) : error.place.at.line;
        return {SourceError(line, error.place.message).what()};
    } catch (const InputError& error) {
        return {error.what()};
    }
}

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
    std::string& detail = examination.details[Measure::SpeedUp];
    try {
        const NativeRun reference = run(exercise.reference);
        const NativeRun own = run(solution);
        const std::string name = devicesText(own.record);
        if (!haveSameOutput(own, reference,
                            parseHeader(reference.record.start.request.source.text()))) {
            detail = fmt::format("On {}, its result at the full size is wrong.", name);
            return;
        }
        const double ownSeconds = own.record.points.front().medianSeconds;
        const double referenceSeconds = reference.record.points.front().medianSeconds;
        examination.measured[Measure::SpeedUp] = referenceSeconds / ownSeconds;
        detail = fmt::format("On {}, it took {} and the reference took {}.", name,
                             formatSeconds(ownSeconds), formatSeconds(referenceSeconds));
    } catch (const std::runtime_error& error) {
        detail = fmt::format("It could not be timed. {}", error.what());
    }
}

} // namespace stridescope
