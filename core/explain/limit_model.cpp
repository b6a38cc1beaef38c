#include "core/explain/limit_model.h"

#include "core/explain/access_model.h"
#include "core/model/units.h"

#include <cmath>
#include <set>

namespace stridescope {
namespace {

/// Turns the prediction for one chunk's kernel into that of the whole job.
void addPipeline(Prediction& prediction, const Pipeline& pipeline) {
    const double chunks = amount(pipeline.chunks);
    // Kernels on different queues fill each other's waits.
    const double kernels =
        chunks *
        (std::min(pipeline.chunks, pipeline.queues) == 1 || prediction.limit == Resource::Launch
             ? prediction.seconds
             : prediction.need(prediction.limit) + prediction.need(Resource::Launch));
    const double inTurn = 2 * pipeline.bytesEachWay * prediction.gpu.constants.hostByteSeconds;
    const double copies =
        std::min(pipeline.chunks, pipeline.queues) == 1
            ? inTurn
            : std::min(pipeline.bytesEachWay * prediction.gpu.constants.hostBothByteSeconds,
                       inTurn);
    std::ranges::for_each(prediction.needs, [&](double& need) { need *= chunks; });
    prediction.needs.of(Resource::HostLink) = copies;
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

double cachedShareFor(const std::vector<Demand>& kernels, const GpuModel& gpu, CacheState cache) {
    return cache == CacheState::Warm
               ? cachedShareOf(
                     std::ranges::max(kernels, {}, &Demand::footprintBytes).footprintBytes,
                     gpu.constants)
               : 0;
}

Summary summaryOf(const std::vector<Demand>& kernels, const Demand& longest, const GpuModel& gpu) {
    const Occupancy occupancy = occupancyOf(gpu.architecture(), longest);
    Summary summary{0, longest.registers, longest.areRegistersEstimated, occupancy.share,
                    occupancy.limit};
    for (const Demand& demand : kernels) {
        const double simdGroups = amount(demand.groups) * amount(demand.simdGroupsPerGroup);
        const auto& each = demand.each;
        summary.instructions += simdGroups * each.instructions;
        summary.activeLanes += simdGroups * each.instructions * demand.activeLanes;
        summary.flops += demand.flops;
        summary.requestedBytes += demand.requestedBytes;
        summary.cacheBytes += simdGroups *
                              (each.readSectors + each.writtenSectors + each.atomicSectors) *
                              sectorBytes;
        summary.memoryBytes += demand.movedBytes;
    }
    summary.activeLanes /= std::max(summary.instructions, 1.0);
    return summary;
}

/// For kernels that run one after another. There must be at least one.
Prediction predictKernels(const std::vector<Demand>& kernels, const DeviceInfo& device,
                          const GpuModel& gpu, CacheState cache) {
    Prediction prediction{.gpu = gpu, .cachedShare = cachedShareFor(kernels, gpu, cache)};
    for (const Demand& demand : kernels) {
        const LaunchTime timing = std::ranges::max(
            timingOf(demand, gpu, prediction.cachedShare),
            demand.busiest
                ? timingOf(*demand.busiest, gpu, cachedShareFor({*demand.busiest}, gpu, cache))
                : LaunchTime(),
            {}, &LaunchTime::seconds);
        prediction.seconds += timing.seconds;
        std::ranges::transform(timing.needs, prediction.needs, prediction.needs.begin(),
                               std::plus());
        if (timing.seconds > prediction.timing.seconds) {
            prediction.timing = timing;
            prediction.demand = demand;
        }
    }
    prediction.summary = summaryOf(kernels, prediction.demand, gpu);
    prediction.limit = static_cast<Resource>(std::ranges::max_element(prediction.needs) -
                                             prediction.needs.begin());
    prediction.doubt =
        doubtFor(device, prediction.demand.isUneven || prediction.demand.each.privateSectors > 0 ||
                             (prediction.cachedShare > 0 && prediction.cachedShare < 1));
    return prediction;
}

void addFindings(Prediction& prediction, const Trace& trace, CacheState cache) {
    // A smaller gain is within the model's error, and would hardly be noticed.
    constexpr double leastGain = 1.08;
    for (const Mending& mending : trace.mendings) {
        std::vector<Demand> kernels = trace.demands;
        kernels.at(mending.launch) = mending.demand;
        Diagnostic finding = mending.finding;
        const double seconds = predictKernels(kernels, {}, prediction.gpu, cache).seconds;
        finding.gain = prediction.seconds / seconds;
        // At a small size the launch itself hides what will matter at a larger one.
        const double launches = prediction.need(Resource::Launch);
        if (prediction.seconds - launches >= leastGain * (seconds - launches) &&
            finding.gain > 1.02) {
            prediction.findings.push_back(finding);
        }
    }
    std::ranges::stable_sort(prediction.findings, std::greater(), &Diagnostic::gain);
    // Several launches of one kernel have the same.
    std::set<std::pair<Diagnostic::Cause, Location>> known;
    std::erase_if(prediction.findings, [&](const Diagnostic& each) {
        return !known.emplace(each.cause, each.at).second;
    });
}

} // namespace

std::vector<Resource> Prediction::resources() const {
    using enum Resource;
    std::vector<Resource> list;
    for (std::size_t i = 0; i < resourceCount; ++i) {
        const auto resource = static_cast<Resource>(i);
        if (resource == HostLink
                ? pipeline.has_value()
                : need(resource) > 0 || (resource != Constants && resource != Atomics)) {
            list.push_back(resource);
        }
    }
    return list;
}

double doubtFor(const DeviceInfo& device, bool isUncertain) {
    const bool isChecked = device.isNvidia() &&
                           architectureOf(device.capability).capability == 90 &&
                           !device.isFromPublicFigures;
    return (isUncertain ? 1.6 : 1.4) * (isChecked ? 1 : 1.25);
}

std::optional<GpuModel> gpuModelOf(const DeviceInfo& device) {
    const std::optional<ModelConstants> constants = constantsFrom(device.modelConstants);
    if (!constants || device.kind != DeviceKind::Gpu) {
        return std::nullopt;
    }
    return GpuModel{*constants, std::max<std::int64_t>(device.computeUnits, 1), device.capability};
}

Prediction predictPattern(const AccessPattern& pattern, const DeviceInfo& device,
                          const ModelConstants& constants, CacheState cache) {
    // The constants were fitted with these, whatever a user assumes for the picture.
    const Assumptions assumed = assumptionsFor(device);
    const auto fetchBytes = static_cast<std::int64_t>(constants.fetchBytes);
    std::vector<Demand> kernels{demandOf(pattern, assumed, fetchBytes)};
    for (const AccessPattern& earlier : pattern.before) {
        kernels.push_back(demandOf(earlier, assumed, fetchBytes));
    }
    Prediction prediction = predictKernels(
        kernels, device,
        {constants, std::max<std::int64_t>(device.computeUnits, 1), device.capability},
        pattern.pipeline ? CacheState::Cold : cache);
    prediction.leftOut = pattern.leftOut;
    if (pattern.pipeline) {
        addPipeline(prediction, *pattern.pipeline);
    }
    return prediction;
}

std::vector<Diagnostic> findingsOf(const Trace& trace,
                                   const std::optional<Prediction>& prediction) {
    std::vector<Diagnostic> all =
        prediction && trace.problems.empty() ? prediction->findings : std::vector<Diagnostic>();
    all.insert(all.end(), trace.findings.begin(), trace.findings.end());
    return all;
}

bool isModelled(const Experiment& experiment, const DeviceInfo& device) {
    return (experiment.accesses || experiment.glance) && device.kind == DeviceKind::Gpu &&
           !device.isSimulator();
}

std::optional<Prediction> predictPoint(const Experiment& experiment, const DeviceInfo& device,
                                       const Params& params, CacheState cache) {
    const std::optional<ModelConstants> constants = constantsFrom(device.modelConstants);
    if (!constants || !isModelled(experiment, device)) {
        return std::nullopt;
    }
    if (experiment.glance) {
        TraceRequest request = traceRequestFor(device);
        request.experiment = experiment.id;
        request.params = checkedPoint(experiment, device, params);
        const std::optional<Trace> trace = experiment.glance(request);
        return trace ? predictTrace(request, *trace, device, cache) : std::nullopt;
    }
    return predictPattern(patternOf(experiment, device, params).first, device, *constants, cache);
}

TraceRequest traceRequestFor(const DeviceInfo& device) {
    const std::optional<GpuModel> gpu = gpuModelOf(device);
    return {.assumed = assumptionsFor(device.kind == DeviceKind::Gpu ? device : modelGpu()),
            .hardware = gpu ? std::optional(gpu->hardware()) : std::nullopt,
            .facts = device.kind == DeviceKind::Gpu ? factsOf(device) : DeviceFacts{}};
}

std::optional<Prediction> predictTrace(const TraceRequest& request, const Trace& trace,
                                       const DeviceInfo& device, CacheState cache) {
    const std::optional<GpuModel> gpu = gpuModelOf(device);
    if (!gpu || trace.demands.empty() || trace.demands.size() != trace.launches ||
        request.assumed != assumptionsFor(device)) {
        return std::nullopt;
    }
    Prediction prediction = predictKernels(trace.demands, device, *gpu, cache);
    prediction.declaredBytes = amount(trace.declaredBytes);
    if (trace.isWhole() && !trace.isCut) {
        prediction.summary.flops = amount(trace.flops);
        prediction.summary.requestedBytes = amount(trace.requestedBytes());
        prediction.summary.isFromSample = false;
    }
    addFindings(prediction, trace, cache);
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
