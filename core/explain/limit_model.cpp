#include "core/explain/limit_model.h"

#include "core/explain/access_model.h"
#include "core/model/units.h"

#include <cmath>

namespace stridescope {
namespace {

// What a compute unit can hold at once. Where a device holds fewer, its turnover measures longer.
constexpr std::int64_t residentItems = 2048;
constexpr std::int64_t residentGroups = 32;
/// The time of a barrier and of one round trip to local memory. It is fitted, not calibrated.
constexpr double barrierPasses = 90;

/// As the estimate of a launch has it.
constexpr double atomicSeconds = 0.7e-9;

using Needs = std::array<double, resourceCount>;

Needs needsOf(const Demand& demand, const ModelConstants& c, std::int64_t units,
              std::int64_t sectorBytes, bool isCached) {
    const auto& each = demand.each;
    const double all = amount(demand.groups) * amount(demand.simdGroupsPerGroup);
    // The busiest compute unit ends last.
    const std::int64_t groupsOnUnit = ceilDiv(demand.groups, units);
    const double onUnit = amount(groupsOnUnit) * amount(demand.simdGroupsPerGroup);
    const std::int64_t resident = std::clamp<std::int64_t>(
        residentItems / (demand.simdGroupsPerGroup * demand.lanes), 1, residentGroups);
    const double waves = std::max(amount(groupsOnUnit) / amount(resident), 1.0);

    const double written = each.writtenSectors + each.partlyWrittenLines;
    const double wholeCache =
        all * (each.readSectors * amount(sectorBytes) * c.cacheReadByteSeconds +
               written * c.cacheWriteSectorSeconds);
    // A compute unit's link brings in two sectors in the time in which it sends one.
    const double link = onUnit * std::max(each.readSectors / 2, written) * c.linkSectorSeconds;
    const double firstCache =
        std::max(each.cachePasses * c.passSeconds, each.lines * c.lineSeconds);
    // Data that many work-groups share comes from the second cache for all but the first.
    const double readBytes = all * each.readSectors * amount(sectorBytes);
    const double missed =
        isCached ? 0 : std::min(demand.movedBytes / std::max(readBytes, 1.0), 1.0);
    const double waiting = each.waits * std::lerp(c.cacheWaitSeconds, c.memoryWaitSeconds, missed);
    // Behind a barrier, a work-group can make no loads while it works in local memory.
    const double atBarriers = each.barriers > 0
                                  ? (each.barriers * barrierPasses +
                                     each.localPasses * amount(demand.simdGroupsPerGroup)) *
                                        c.passSeconds
                                  : 0;
    return {isCached ? 0 : demand.movedBytes * c.memoryByteSeconds + scatterSeconds(demand, c),
            std::max(wholeCache, link),
            onUnit * firstCache,
            onUnit * each.localPasses * c.passSeconds,
            onUnit * each.instructions * c.instructionSeconds,
            each.waits > 0
                ? waves * (waiting + firstCache + atBarriers) + (waves - 1) * c.turnoverSeconds
                : 0,
            amount(groupsOnUnit) * c.groupSeconds,
            0,
            c.launchSeconds};
}

/// If every atomic request on global memory had to wait for all others. One on local memory waits
/// for fewer, and is counted as a hundredth.
double longestAtomicWait(const Trace& trace) {
    double requests = 0;
    for (const TracedAccess& access : trace.accesses) {
        if (access.motion == Motion::Atomic) {
            requests += amount(access.requests) * (access.space == Space::Global ? 1 : 0.01);
        }
    }
    return requests * amount(trace.groups) / amount(std::max<std::int64_t>(trace.tracedGroups, 1)) *
           atomicSeconds;
}

/// Turns the prediction for one chunk's kernel into that of the whole job.
void addPipeline(Prediction& prediction, const Pipeline& pipeline) {
    const double chunks = amount(pipeline.chunks);
    const double kernels = prediction.seconds * chunks;
    const double inTurn = 2 * pipeline.bytesEachWay * prediction.constants.hostByteSeconds;
    const double copies =
        std::min(pipeline.chunks, pipeline.queues) == 1
            ? inTurn
            : std::min(pipeline.bytesEachWay * prediction.constants.hostBothByteSeconds, inTurn);
    std::ranges::for_each(prediction.needs, [&](double& need) { need *= chunks; });
    prediction.needs.at(static_cast<std::size_t>(Resource::HostLink)) = copies;
    prediction.limit = copies > kernels ? Resource::HostLink : prediction.limit;
    // The slowest stage idles while the first chunk reaches it and while the last one leaves.
    const double slowest = std::max(kernels, copies);
    const double all = kernels + inTurn;
    prediction.seconds =
        std::max(slowest + (all - slowest) / chunks, all / amount(pipeline.queues));
    prediction.pipeline = pipeline;
    if (copies == 0) {
        prediction.leftOut = "the copies, whose speed the calibrate experiment has not measured";
    }
}

} // namespace

std::vector<Resource> Prediction::resources() const {
    std::vector<Resource> list;
    for (std::size_t i = 0; i < resourceCount; ++i) {
        if (const auto resource = static_cast<Resource>(i);
            resource != Resource::HostLink || pipeline) {
            list.push_back(resource);
        }
    }
    return list;
}

double scatterSeconds(const Demand& demand, const ModelConstants& c) {
    // The constants time a full visit and one with a single fetch. Other sizes are interpolated.
    const double bytes = demand.movedBytes / std::max(demand.memoryVisits, 1.0);
    const double full = amount(demand.visitBytes);
    const double share =
        std::clamp((bytes - c.fetchBytes) / std::max(full - c.fetchBytes, 1.0), 0.0, 1.0);
    const double visit = std::lerp(c.memoryVisitSeconds, full * c.memoryByteSeconds, share);
    return std::max(demand.memoryVisits * visit - demand.movedBytes * c.memoryByteSeconds, 0.0);
}

Prediction predict(const AccessPattern& pattern, const DeviceInfo& device,
                   const ModelConstants& constants, CacheState cache) {
    // The constants were fitted with these, whatever a user assumes for the picture.
    const Assumptions assumed = assumptionsFor(device);
    const auto fetchBytes = static_cast<std::int64_t>(constants.fetchBytes);
    std::vector<Demand> kernels{demandOf(pattern, assumed, fetchBytes)};
    for (const AccessPattern& earlier : pattern.before) {
        kernels.push_back(demandOf(earlier, assumed, fetchBytes));
    }
    Prediction prediction =
        predict(kernels, device, constants, pattern.pipeline ? CacheState::Cold : cache);
    prediction.leftOut = pattern.leftOut;
    if (pattern.pipeline) {
        addPipeline(prediction, *pattern.pipeline);
    }
    return prediction;
}

Prediction predict(const std::vector<Demand>& kernels, const DeviceInfo& device,
                   const ModelConstants& constants, CacheState cache) {
    const Assumptions assumed = assumptionsFor(device);
    const double footprint = std::ranges::max(kernels, {}, &Demand::footprintBytes).footprintBytes;
    Prediction prediction{.constants = constants,
                          .computeUnits = std::max<std::int64_t>(device.computeUnits, 1),
                          .isCached =
                              cache == CacheState::Warm && footprint <= constants.cacheBytes};
    double longest = -1;
    for (const Demand& demand : kernels) {
        const Needs needs = needsOf(demand, constants, prediction.computeUnits, assumed.sectorBytes,
                                    prediction.isCached);
        const double own = *std::max_element(needs.begin(), needs.end() - 1);
        prediction.seconds += constants.launchSeconds + own;
        std::ranges::transform(needs, prediction.needs, prediction.needs.begin(), std::plus());
        if (own > longest) {
            longest = own;
            prediction.demand = demand;
        }
    }
    prediction.limit = static_cast<Resource>(std::ranges::max_element(prediction.needs) -
                                             prediction.needs.begin());
    return prediction;
}

bool isModelled(const Experiment& experiment, const DeviceInfo& device) {
    return experiment.hasPicture() && device.kind == DeviceKind::Gpu && !device.isSimulator();
}

std::optional<Prediction> predictPoint(const Experiment& experiment, const DeviceInfo& device,
                                       const Params& params, CacheState cache) {
    const std::optional<ModelConstants> constants = constantsFrom(device.modelConstants);
    if (!constants || !isModelled(experiment, device)) {
        return std::nullopt;
    }
    if (experiment.glance) {
        TraceRequest request = traceRequestFor(device);
        request.params = checkedPoint(experiment, device, params);
        const std::optional<Trace> trace = experiment.glance(request);
        return trace ? predictTrace(request, *trace, device, cache) : std::nullopt;
    }
    return predict(patternOf(experiment, device, params).first, device, *constants, cache);
}

TraceRequest traceRequestFor(const DeviceInfo& device) {
    const std::optional<ModelConstants> constants = constantsFrom(device.modelConstants);
    return {.assumed = assumptionsFor(device.kind == DeviceKind::Gpu ? device : modelGpu()),
            .fetchBytes =
                static_cast<std::int64_t>(constants.value_or(ModelConstants{}).fetchBytes),
            .facts = device.kind == DeviceKind::Gpu ? factsOf(device) : DeviceFacts{}};
}

std::optional<Prediction> predictTrace(const TraceRequest& request, const Trace& trace,
                                       const DeviceInfo& device, CacheState cache) {
    const std::optional<ModelConstants> constants = constantsFrom(device.modelConstants);
    if (!constants || trace.demands.empty() || request.assumed != assumptionsFor(device)) {
        return std::nullopt;
    }
    Prediction prediction = predict(trace.demands, device, *constants, cache);
    if (longestAtomicWait(trace) > prediction.seconds / 5) {
        prediction.leftOut = "the time for which atomic operations wait for each other";
    }
    return prediction;
}

std::optional<Prediction> predictPoint(const Experiment& experiment, const RunStarted& start,
                                       const Params& params) {
    if (start.devices.size() != 1 || !start.request.source.empty()) {
        return std::nullopt;
    }
    const DeviceInfo& device = start.devices.front();
    const Value* cache = start.request.settings.find(cacheKey.name);
    try {
        return predictPoint(experiment, device, params,
                            cache && *cache == cacheKey.word(CacheState::Cold) ? CacheState::Cold
                                                                               : CacheState::Warm);
    } catch (const InputError&) {
        return std::nullopt;
    }
}

} // namespace stridescope
