#include "core/experiments/rehearsal.h"

#include "core/compile/clang.h"
#include "core/language/contents.h"
#include "core/model/pattern.h"
#include "core/model/scope.h"
#include "core/trace/simulated_driver.h"

#include <cstring>

namespace stridescope {
namespace {

/// Calls `use` with the workload. Only its timed launches reach `launcher`.
void rehearse(const Experiment& experiment, const DeviceInfo& device, const Params& params,
              const TraceRequest& request, const SimulatedDriver::Launcher& launcher,
              const std::stop_token& stop, const std::function<void(const Workload&)>& use) {
    bool isTimed = false;
    SimulatedDriver driver(
        request.source.empty() ? experiment.id : request.source.name(),
        [&](const Build& build, const sim::Launch& launch, sim::Memory& memory) {
            isTimed ? launcher(build, launch, memory) : void();
        },
        stop);
    driver.carryOut([&] {
        Session session(driver.context(), driver.device(), device);
        session.fillsLazily = [](const Array& array,
                                 const std::function<std::uint32_t(std::int64_t)>& word) {
            SimulatedDriver::bufferOf(array.buffer)
                .refill([word, pad = array.first](std::int64_t first, std::span<std::byte> into) {
                    for (std::size_t at = 0; at + wordBytes <= into.size(); at += wordBytes) {
                        const std::uint32_t own =
                            word((first + static_cast<std::int64_t>(at)) / wordBytes - pad);
                        std::memcpy(&into[at], &own, sizeof own);
                    }
                });
        };
        session.programs().edit(request.source.empty() ? "" : experiment.listing.file,
                                request.source.text());
        const Devices devices{device};
        const Bench bench{.sessions = {&session},
                          .key = inputKey(request.seed),
                          .sampler = {.stop = stop},
                          .isRehearsal = true};
        const Workload workload =
            experiment.prepare({experiment.parameters, devices, params}, bench);
        workload.arm ? workload.arm(Pass::Timed) : void();
        isTimed = true;
        waitFor(workload.launch());
        isTimed = false;
        use(workload);
    });
}

} // namespace

Point rehearsedPoint(const Experiment& experiment, const DeviceInfo& device, const Params& params,
                     double seconds, const std::stop_token& stop) {
    Point point{.params = params, .medianSeconds = seconds};
    rehearse(
        experiment, device, params, {}, [](const auto&...) {}, stop,
        [&](const Workload& workload) {
            point.bytes = workload.bytes;
            workload.report ? workload.report(point) : void();
        });
    return point;
}

Trace rehearsedTrace(const Experiment& experiment, const TraceRequest& request,
                     const Attendance& attendance) {
    const DeviceInfo device{.kind = DeviceKind::Gpu,
                            .platform = request.facts.isNvidia ? "NVIDIA CUDA" : "",
                            .computeUnits = request.facts.computeUnits,
                            .memoryBytes = 256 * GiB,
                            .maxBufferBytes = 64 * GiB,
                            .localBytes = 48 * KiB,
                            .cacheLineBytes = request.assumed.lineBytes,
                            .maxWorkgroup = 1024,
                            .fp64 = true,
                            .tunings = request.facts.tunings};
    const watch::Rules rules = rulesFor(request, attendance);
    Trace trace{request.params};
    const auto launcher = [&](const Build& build, const sim::Launch& launch, sim::Memory& memory) {
        const std::shared_ptr<const Compiled> compiled = compile(build, attendance.stop);
        try {
            takeEnding(watch::run({compiled->module, launch, memory}, memory, rules, trace),
                       request, trace);
        } catch (const sim::Halt& halt) {
            takeEnding({halt.reason}, request, trace);
        }
    };
    rehearse(experiment, device, request.params, request, launcher, attendance.stop,
             [&](const Workload& workload) { trace.declaredBytes = workload.bytes; });
    return trace;
}

std::function<std::optional<Trace>(const TraceRequest&)>
keptGlances(std::function<Trace(const TraceRequest&)> trace) {
    struct Kept {
        std::mutex guard;
        std::vector<std::pair<TraceRequest, Trace>> traces;
    };
    return [kept = std::make_shared<Kept>(),
            trace = std::move(trace)](TraceRequest request) -> std::optional<Trace> {
        request.patience = Patience::Glance;
        const std::scoped_lock lock(kept->guard);
        if (const auto found =
                std::ranges::find(kept->traces, request, &std::pair<TraceRequest, Trace>::first);
            found != kept->traces.end()) {
            return found->second;
        }
        if (findClang().empty()) {
            return std::nullopt;
        }
        Trace made = traceOrFailure(request, [&] { return trace(request); });
        std::ranges::for_each(made.accesses, [](TracedAccess& access) { access.examples = {}; });
        return kept->traces.emplace_back(request, std::move(made)).second;
    };
}

} // namespace stridescope
