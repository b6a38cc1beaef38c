#include "core/execute/simulation.h"

#include "core/experiments/file/file_experiment.h"
#include "core/experiments/rehearsal.h"
#include "core/explain/assumptions.h"
#include "core/language/contents.h"
#include "core/measure/verification.h"
#include "core/model/lists.h"
#include "core/model/planner.h"
#include "core/model/settings.h"
#include "core/text/diagnostic_text.h"
#include "core/trace/checked_launch.h"
#include "core/trace/file_trace.h"
#include "core/trace/simulated_driver.h"

namespace stridescope {
namespace {

/// Sizes at which the simulator can also run a built-in experiment's set-up. Its small case shows
/// which parameters are sizes, but has odd values, which would misalign every row.
Params shrunkEdit(const Experiment& experiment, Params params) {
    for (const auto& [key, value] : experiment.smallCase) {
        const Kind kind = findParameter(experiment.parameters, key)->kind;
        const std::int64_t small = *numberIn(value);
        if (kind == Kind::Magnitude ? small > 5 : kind != Kind::Integer && small > 30) {
            const std::int64_t most = kind == Kind::Magnitude ? small + 5
                                      : kind == Kind::Bytes   ? 32 * KiB
                                      : small < 100           ? 64
                                                              : 8192;
            params.set(key, std::min(params.at(key), Value(most)));
        }
    }
    for (const Parameter& parameter : experiment.parameters) {
        if (!parameter.mirrors.empty()) {
            params.erase(parameter.key);
        }
    }
    return params;
}

DeviceInfo simulatedDevice(const TraceRequest& request, bool hasRealSize) {
    return {.name = "The simulator",
            .kind = DeviceKind::Gpu,
            .computeUnits = hasRealSize ? request.facts.computeUnits : 1,
            .memoryBytes = limits::simulatedBytes,
            .maxBufferBytes = limits::simulatedBytes,
            .localBytes = 48 * KiB,
            .maxWorkgroup = 1024,
            .fp64 = true};
}

/// The experiment sets its own launch up, on a device that is the simulator.
Trace traceOfEditAt(const Experiment& experiment, const Params& params, const TraceRequest& request,
                    const watch::Rules& rules, const std::stop_token& stop) {
    const Devices devices{simulatedDevice(request, request.patience == Patience::Whole ||
                                                       rules.mostEffort < INT64_MAX)};
    Trace trace{params};
    const Scope scope(experiment.parameters, devices, trace.params);
    if (const std::string problem = pointProblem(experiment, scope); !problem.empty()) {
        throw InputError(problem);
    }
    watch::Rules ofSetUp = rules;
    ofSetUp.check = [&](double) { rules.check(0); };
    ofSetUp.hardware.reset();
    bool isTimed = false;
    bool goesOn = true;
    const auto launcher = [&](Build build, const sim::Launch& launch, sim::Memory& memory) {
        // A sample does without its data.
        if (!goesOn || (!isTimed && rules.mostEffort < INT64_MAX)) {
            return;
        }
        Trace ignored;
        watch::Ending ending;
        try {
            const std::shared_ptr<const Compiled> compiled = compile(build, stop);
            const sim::Program program(compiled->module, launch, memory);
            build.optimises = false;
            ending = runChecked(
                program, memory, isTimed ? rules : ofSetUp,
                isTimed ? watch::tryOut(compile(build, stop)->module, launch, memory, rules)
                        : Trace(),
                request.source.files(), isTimed ? trace : ignored);
        } catch (const sim::Halt& halt) {
            ending.halt = halt.reason;
        }
        goesOn = takeEnding(ending, request, trace);
    };
    SimulatedDriver driver(request.source.name(), launcher, stop);
    driver.carryOut([&] {
        Session session(driver.context(), driver.device(), devices.front());
        session.programs().edit(experiment.listing.file, request.source.text());
        const Bench bench{{&session}, inputKey(request.seed), {}, true};
        const Workload workload = experiment.prepare(scope, bench);
        makeReady(workload, Pass::First);
        bracketed(workload, [&] {
            isTimed = true;
            waitFor(workload.launch());
            isTimed = false;
        });
    });
    return trace;
}

/// The set-up must run whole, since the counts may depend on its data. So the sizes are reduced.
Trace traceOfEdit(const Experiment& experiment, const Params& asked, const TraceRequest& request,
                  const Attendance& attendance) {
    const Params params = request.patience == Patience::Whole
                              ? asked
                              : withinLimits(experiment, {simulatedDevice(request, false)},
                                             shrunkEdit(experiment, asked));
    watch::Rules rules = rulesFor(request, attendance);
    rules.mostEffort = INT64_MAX;
    Trace trace = traceOfEditAt(experiment, params, request, rules, attendance.stop);
    trace.isShrunk = params != asked;
    if (trace.isShrunk) {
        trace.demands.clear();
    }
    const auto dependsOnSize = [](const Diagnostic& each) {
        return isAmong(kindOf(each.cause),
                       std::array{ProblemKind::OutOfBounds, ProblemKind::Uninitialised});
    };
    if (trace.isShrunk && std::ranges::any_of(trace.problems, dependsOnSize)) {
        // An edit may rely on the sizes that were asked for, so a sample at those has the last
        // word.
        rules.mostEffort = rules.mostOfBlock = rules.sampleEffort;
        const Trace real = traceOfEditAt(experiment, asked, request, rules, attendance.stop);
        if (!real.problems.empty() || (real.failure.empty() && !real.isCut)) {
            std::erase_if(trace.problems, dependsOnSize);
            std::ranges::for_each(real.problems, [&](const Diagnostic& each) { trace.add(each); });
        }
    }
    return trace;
}

} // namespace

Trace simulate(const Catalogue& catalogue, const TraceRequest& request,
               const Attendance& attendance) {
    return traceOrFailure(request, [&] {
        const SharedExperiment experiment =
            declaredExperiment(catalogue, request.experiment, request.source);
        Params given;
        for (const auto& [key, value] : request.params) {
            if (const Parameter* parameter = findParameter(experiment->parameters, key)) {
                given.set(key, checkedValue(*parameter, value));
            }
        }
        const Devices devices{simulatedDevice(request, request.patience == Patience::Whole)};
        const Params asked = Scope(experiment->parameters, devices, given).all();
        if (!experiment->file && (request.source.empty() || request.patience == Patience::Glance)) {
            TraceRequest glance = request;
            glance.params = asked;
            glance.patience = Patience::Glance;
            return rehearsedTrace(*experiment, glance, attendance);
        }
        return experiment->file ? traceOfFile(*experiment->file, asked, request, attendance)
                                : traceOfEdit(*experiment, asked, request, attendance);
    });
}

std::optional<Note> checkInSimulator(const Catalogue& catalogue, const Request& request,
                                     const DeviceFacts& facts, Patience patience, Point& point,
                                     const std::stop_token& stop) {
    Trace found;
    try {
        found = simulate(catalogue,
                         {.experiment = request.experiment,
                          .source = request.source,
                          .params = point.params,
                          .seed = Settings(request.settings).seed,
                          .patience = patience,
                          .facts = facts},
                         {stop});
    } catch (const Stopped&) {
        // A point that failed is worth keeping as it is, and one that passed is not.
        if (point.ok()) {
            throw;
        }
    } catch (const NoCompiler&) {
        return NotTraced{false};
    } catch (const InputError&) {
        return NotTraced{true};
    }
    // The device has already named an element that is wrong or unwritten, or a limit.
    std::erase_if(found.problems, [&](const Diagnostic& each) {
        return (point.status == Status::Wrong && each.cause == Diagnostic::Cause::Unwritten) ||
               (point.status == Status::Unsupported &&
                kindOf(each.cause) == ProblemKind::LaunchFailed);
    });
    const std::string reason =
        !found.problems.empty() ? diagnosticText(found.problems.front(), request.source.name())
        : point.ok() && found.standard == Trace::Standard::OtherInputs ? found.wrongResult
                                                                       : "";
    if (!reason.empty()) {
        const bool isSilent = point.ok() || point.status == Status::Unsupported;
        point = {.params = point.params,
                 .status = point.status == Status::Error ? point.status : Status::Wrong,
                 .reason = isSilent ? reason : point.reason + " " + reason,
                 .diagnostics = point.diagnostics,
                 .flags = point.has(flags::edited) ? std::vector<std::string>{flags::edited.word}
                                                   : std::vector<std::string>{},
                 .kernels = point.kernels};
    }
    if (point.status == Status::Error && found.isSound() && found.isWhole() && found.groups > 0 &&
        !found.isCut) {
        point.reason += " The simulator runs it to its end and finds no problem. This device may "
                        "be too slow for it, or may not let ⟦work-item⟧s wait for each other.";
    }
    if (const double* intensity = point.metrics.find(figures::intensity);
        intensity && found.tracedGroups > 0 && !found.isCut && !found.isShrunk) {
        const double requested =
            amount(found.requestedBytes()) * amount(found.groups) / amount(found.tracedGroups);
        requested > 0 ? point.metrics.set(figures::requestIntensity,
                                          *intensity * amount(point.bytes) / requested)
                      : void();
    }
    const bool isPartial =
        !found.failure.empty() || found.tracedGroups < found.groups || found.isCut;
    return isPartial && point.ok() ? std::optional<Note>(NotTraced{true}) : std::nullopt;
}

} // namespace stridescope
