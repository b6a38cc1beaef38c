#include "core/execute/simulation.h"

#include "core/experiments/file/file_experiment.h"
#include "core/experiments/file/file_workload.h"
#include "core/experiments/file/lab.h"
#include "core/explain/assumptions.h"
#include "core/explain/trace_listener.h"
#include "core/explain/trace_text.h"
#include "core/language/contents.h"
#include "core/measure/verification.h"
#include "core/model/planner.h"
#include "core/opencl/kernel_text.h"

#include <unordered_set>

namespace stridescope {
namespace {

// The simulator runs about three million instructions in a second.
constexpr std::int64_t sampleSteps = 500'000;
constexpr std::int64_t longestGroupSteps = 4'000'000;
constexpr std::int64_t mostSampledGroups = 4096;

/// The buffers of a point. They take memory, and are filled, only where the kernel touches them.
class LazyBuffers {
public:
    LazyBuffers(const FilePoint& point, std::int64_t seed, Session& session)
        : m_point(point), m_filled(point.buffers.size()) {
        for (const PlannedBuffer& buffer : point.buffers) {
            m_contents.push_back(Content::initial(point, m_contents.size(), inputKey(seed)));
            if (!buffer.isUsed) {
                m_memory.emplace_back(nullptr, std::free);
                m_handles.emplace_back();
                continue;
            }
            void* memory = m_memory.emplace_back(std::calloc(buffer.bytes(), 1), std::free).get();
            if (!memory) {
                throw std::bad_alloc();
            }
            m_handles.emplace_back(session.queue().getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_USE_HOST_PTR,
                                   buffer.bytes(), memory);
        }
    }

    const std::vector<cl::Buffer>& handles() const { return m_handles; }
    /// A formula that failed. No exception may pass through the simulator.
    const std::optional<SourceError>& error() const { return m_error; }

    /// Gives the memory that all the buffers now take.
    std::int64_t touch(std::size_t buffer, std::int64_t byte, std::int64_t bytes) {
        constexpr std::int64_t chunkBytes = 256;
        const PlannedBuffer& planned = m_point.buffers[buffer];
        const std::int64_t end = std::min(byte + bytes, planned.bytes());
        for (std::int64_t first = std::max<std::int64_t>(byte, 0) / chunkBytes * chunkBytes;
             first < end; first += chunkBytes) {
            if (!m_filled[buffer].insert(first).second) {
                continue;
            }
            std::byte* start = static_cast<std::byte*>(m_memory[buffer].get()) + first;
            m_pages.insert(reinterpret_cast<std::uintptr_t>(start) / pageBytes);
            try {
                if (planned.line->startsFilled()) {
                    m_contents[buffer].write(
                        first / planned.line->type.bytes,
                        {start, start + std::min(chunkBytes, planned.bytes() - first)});
                }
            } catch (const SourceError& error) {
                m_error = error;
            }
        }
        return std::ssize(m_pages) * pageBytes;
    }

private:
    const FilePoint& m_point;
    std::vector<Content> m_contents;
    std::vector<std::unique_ptr<void, void (*)(void*)>> m_memory;
    std::vector<cl::Buffer> m_handles;
    std::vector<std::unordered_set<std::int64_t>> m_filled;
    std::unordered_set<std::uintptr_t> m_pages;
    std::optional<SourceError> m_error;
};

WatchedArray plainArray(const probe::Array& array) {
    const bool isOwn = array.memory == probe::Memory::Private;
    return {.name = isOwn ? "one of its own arrays" : withOwnNames(array.name),
            .startsEmpty = isOwn || array.memory == probe::Memory::Local};
}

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

    ~Simulation() { m_probe.watch(nullptr); }
    Simulation(const Simulation&) = delete;
    Simulation& operator=(const Simulation&) = delete;

    Trace ofFile(const KernelFile& file, const Params& asked) {
        Trace trace = ofLargestThatFits(file, asked);
        // The faults at the end of a loop show only at a size that needs no cut.
        if (const Params small = shrunkFile(file.header, trace.params, INT64_MAX);
            trace.isCut && trace.problems.empty() && small != trace.params) {
            trace.problems = ofLargestThatFits(file, small).problems;
            for (TraceProblem& problem : trace.problems) {
                problem.text += " This was found with " + differingValues(small, asked) + ".";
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
        m_session.programs().edit(experiment.listing.file, m_request.source);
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
                launchFile(file, filePointOf(file.header, params, m_request.facts), listener);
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

    void launchFile(const KernelFile& file, const FilePoint& point, TraceListener& listener) {
        const BoundProgram bound = boundProgram(file.source, file.language, file.header, point);
        const UserProgram built = m_session.programs().ofUser(bound.program.source, file.source);
        // The simulator cannot see these, because such a variable has no place in memory.
        for (const CompilerError& warning : built.unsetVariables) {
            listener.faults().add(TraceProblem::Kind::Uninitialised, warning.line, [&] {
                return "The variable " + warning.message +
                       " is used before it has a value. It does not start at zero, so set it where "
                       "it is declared.";
            });
        }
        LazyBuffers buffers(point, m_request.seed, m_session);
        for (std::size_t i = 0;
             i < point.launches.size() && listener.end() == TraceListener::End::Finished; ++i) {
            const auto bufferOf = [&](const probe::Array& array) {
                return array.argument < 0 ? std::nullopt
                                          : bound.arguments[i].at(array.argument).buffer;
            };
            const auto describe = [&](const probe::Array& array) -> WatchedArray {
                const BufferLine* line =
                    bufferOf(array) ? point.buffers[*bufferOf(array)].line : nullptr;
                return line
                           ? WatchedArray{line->name, line->type.bytes,
                                          line->role == BufferLine::Role::In, !line->startsFilled()}
                           : plainArray(array);
            };
            const auto prepare = [&](const probe::Access& access) {
                return bufferOf(access.array)
                           ? buffers.touch(*bufferOf(access.array), access.byte, access.bytes)
                           : 0;
            };
            listener.expect({[&](int line) { return bound.program.source.sourceLine(line); },
                             describe, prepare, true});
            const Extent& groups = point.launches[i].groups;
            if (m_request.whole && volumeOf(groups) > pow2(22)) {
                throw InputError("This launch has too many work-groups to trace them all. Choose a "
                                 "smaller size.");
            }
            m_probe.watch(&listener, groups);
            fileLaunch(
                m_session, built.program, bound, point, i, buffers.handles(),
                {m_request.whole ? volumeOf(groups) : std::min(volumeOf(groups), mostSampledGroups),
                 1, 1})()
                .wait();
        }
        if (buffers.error()) {
            throw SourceError(*buffers.error());
        }
    }

    const TraceRequest& m_request;
    Session& m_session;
    probe::Probe& m_probe;
    TraceBudget m_budget;
};

} // namespace

Trace simulate(const Catalogue& catalogue, const TraceRequest& request, Session& session,
               probe::Probe& probe) {
    session.programs().optimiseWith(
        [&probe](const std::string& binary) { return probe.optimised(binary); });
    try {
        const bool isFile = namesKernelFile(request.experiment);
        const SharedExperiment experiment = isFile
                                                ? fileExperiment(request.experiment, request.source)
                                                : experimentFor(catalogue, request.experiment, {});
        Params given;
        for (const auto& [key, value] : request.params) {
            if (const Parameter* parameter = findParameter(experiment->parameters, key)) {
                given.set(key, checkedValue(*parameter, value));
            }
        }
        const Devices devices{session.info()};
        const Params asked = Scope(experiment->parameters, devices, given).all();
        Simulation simulation(request, session, probe);
        if (isFile) {
            return simulation.ofFile(
                {request.source, languageOf(request.experiment), parseHeader(request.source)},
                asked);
        }
        return experiment->listing.isLab
                   ? simulation.ofFile(labFile(*experiment, request.source), asked)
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

} // namespace stridescope
