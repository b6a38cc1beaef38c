#include "core/execute/simulation.h"

#include "core/execute/simulated_check.h"
#include "core/execute/simulated_file.h"
#include "core/experiments/file/file_experiment.h"
#include "core/experiments/file/file_workload.h"
#include "core/explain/assumptions.h"
#include "core/explain/trace_listener.h"
#include "core/language/contents.h"
#include "core/measure/verification.h"
#include "core/model/planner.h"
#include "core/opencl/kernel_text.h"

namespace stridescope {
namespace {

// The simulator runs about three million instructions in a second.
constexpr std::int64_t sampleSteps = 500'000;
constexpr std::int64_t longestGroupSteps = 4'000'000;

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

/// Divides each size, but leaves it large enough to fill a few tiles.
Params shrunkFile(const Header& header, Params params, std::int64_t divisor) {
    for (const Parameter& parameter : header.parameters) {
        if (parameter.doubles() && parameter.listed.empty()) {
            const std::int64_t value = *numberIn(params.at(parameter.key));
            params.set(parameter.key, std::min(value, std::max({floorPow2(value) / divisor,
                                                                parameter.min, std::int64_t{64}})));
        }
    }
    return params;
}

class Simulation {
public:
    Simulation(const TraceRequest& request, Session& session, probe::Probe& probe)
        : m_request(request), m_session(session), m_probe(probe),
          m_budget{request.whole ? 25 * longestGroupSteps : longestGroupSteps,
                   request.whole ? INT64_MAX : sampleSteps, request.whole ? 4 * GiB : 400 * MiB,
                   std::chrono::steady_clock::now() +
                       std::chrono::seconds(request.timeoutSeconds)} {}

    Trace ofFile(const KernelFile& file, const Params& asked) {
        Trace trace = ofLargestThatFits(file, asked);
        // The faults at the end of a loop show only at a size that needs no cut.
        if (const Params small = shrunkFile(file.header, trace.params, INT64_MAX);
            trace.isCut && trace.problems.empty() && small != trace.params) {
            trace.problems = ofLargestThatFits(file, small).problems;
            for (Diagnostic& problem : trace.problems) {
                problem.foundWith = small;
                for (const auto& [key, value] : asked) {
                    if (small.at(key) == value) {
                        problem.foundWith.erase(key);
                    }
                }
            }
        }
        return trace;
    }

    Trace ofEdit(const Experiment& experiment, const Params& asked) {
        const Devices devices{m_session.info()};
        const Params params =
            m_request.whole ? asked
                            : withinLimits(experiment, devices, shrunkEdit(experiment, asked));
        const Scope scope(experiment.parameters, devices, params);
        if (const std::string problem = pointProblem(experiment, scope); !problem.empty()) {
            throw InputError(problem);
        }
        m_session.pool().clear();
        m_session.programs().edit(experiment.listing.file, m_request.source.text());
        const Bench bench{{&m_session}, inputKey(m_request.seed), {}, true};
        const Workload workload = experiment.prepare(scope, bench);
        m_budget.isLastTry = true;
        // Its work-groups run in order, and the last one is the likeliest to go out of bounds.
        m_budget.ofLaunch = std::max(m_budget.ofLaunch, longestGroupSteps);
        TraceListener listener(m_request, m_budget);
        listener.expect({.sourceLine = editedLine, .describe = plainArray});
        makeReady(workload, Pass::First);
        bracketed(workload, [&] {
            m_probe.watch(&listener);
            waitFor(workload.launch());
            m_probe.watch(nullptr);
        });
        Trace trace = finished(listener, params, params != asked);
        if (trace.isShrunk) {
            trace.demands.clear();
        }
        return trace;
    }

private:
    static Trace finished(TraceListener& listener, const Params& params, bool isShrunk) {
        Trace trace = listener.finish();
        trace.params = params;
        trace.isShrunk = isShrunk;
        return trace;
    }

    Trace ofLargestThatFits(const KernelFile& file, const Params& asked) {
        for (Params params = asked;;) {
            const Params smaller = shrunkFile(file.header, params, 16);
            TraceBudget budget = m_budget;
            budget.isLastTry = m_request.whole || smaller == params;
            budget.ofOneGroup /= params == asked || budget.isLastTry ? 1 : 4;
            TraceListener listener(m_request, budget);
            try {
                SimulatedFile(file, params, m_request, m_session).launch(m_probe, &listener);
                if (listener.end() != TraceListener::End::TooLarge || budget.isLastTry) {
                    return finished(listener, params, params != asked);
                }
            } catch (const std::bad_alloc&) {
                if (budget.isLastTry) {
                    throw;
                }
            }
            params = smaller;
        }
    }

    const TraceRequest& m_request;
    Session& m_session;
    probe::Probe& m_probe;
    TraceBudget m_budget;
};

Trace traceOf(const Catalogue& catalogue, const TraceRequest& request, Session& session,
              probe::Probe& probe) {
    session.programs().optimiseWith(
        [&probe](const std::string& binary) { return probe.optimised(binary); });
    // A launch that throws would leave its listener behind.
    const std::unique_ptr<probe::Probe, void (*)(probe::Probe*)> unwatch(
        &probe, [](probe::Probe* watched) { watched->watch(nullptr); });
    try {
        if (!request.reference.empty()) {
            return checkAgainstReference(request, session, probe);
        }
        const SharedExperiment experiment =
            experimentFor(catalogue, request.experiment, request.source);
        Params given;
        for (const auto& [key, value] : request.params) {
            if (const Parameter* parameter = findParameter(experiment->parameters, key)) {
                given.set(key, checkedValue(*parameter, value));
            }
        }
        const Devices devices{session.info()};
        const Params asked = Scope(experiment->parameters, devices, given).all();
        Simulation simulation(request, session, probe);
        return experiment->file
                   ? simulation.ofFile(experiment->file->edited(request.source.text()), asked)
                   : simulation.ofEdit(*experiment, asked);
    } catch (const SourceError& error) {
        return {.failure = error.what(), .errors = {error.place}};
    } catch (const BuildFailure& error) {
        return {.failure = error.what(), .errors = error.errors};
    } catch (const Unsupported& refusal) {
        return {.failure = refusal.what()};
    } catch (const std::bad_alloc&) {
        return {.failure = "The buffers are too large to trace. Choose a smaller size."};
    }
}

} // namespace

Trace simulate(const Catalogue& catalogue, const TraceRequest& request, Session& session,
               probe::Probe& probe) {
    Trace trace = traceOf(catalogue, request, session, probe);
    trace.placeIn(request.source.empty() ? request.experiment + ".cl" : request.source.name());
    return trace;
}

} // namespace stridescope
