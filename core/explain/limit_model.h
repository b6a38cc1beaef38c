#pragma once

#include "core/explain/demand.h"
#include "core/explain/model_constants.h"
#include "core/model/experiment.h"
#include "core/model/settings.h"
#include "core/model/trace.h"

// How long a launch needs each resource of a GPU. docs/limits.md explains the formula.

namespace stridescope {

enum class Resource { Memory, Cache, Lines, Banks, Arithmetic, Waiting, Groups, HostLink, Launch };
constexpr std::size_t resourceCount = 9;

/// A prediction, from the access pattern and the device's constants alone.
struct Prediction {
    /// How long each resource is needed, in the order of Resource.
    std::array<double, resourceCount> needs{};
    /// The launch overhead, which nothing overlaps, and the longest of the others.
    double seconds = 0;
    Resource limit = Resource::Launch;

    // What the words need, for the kernel that takes longest.
    Demand demand;
    ModelConstants constants;
    std::int64_t computeUnits = 1;
    bool isCached = false;
    // These are as in AccessPattern.
    std::string leftOut;
    std::optional<Pipeline> pipeline;

    /// Those that apply: the link to the host does so only where a point copies.
    std::vector<Resource> resources() const;
    double need(Resource resource) const { return needs.at(static_cast<std::size_t>(resource)); }
    /// Whether it leaves nothing out, and any measured time is within a factor of 1.5.
    bool explains(std::optional<double> measuredSeconds) const {
        const double ratio = measuredSeconds.value_or(seconds) / seconds;
        return leftOut.empty() && std::max(ratio, 1 / ratio) <= 1.5;
    }
};

/// What main memory takes beyond its time for the bytes, because they lie in scattered pieces.
double scatterSeconds(const Demand& demand, const ModelConstants& constants);

Prediction predict(const AccessPattern& pattern, const DeviceInfo& device,
                   const ModelConstants& constants, CacheState cache = CacheState::Warm);

/// For kernels that run one after another. There must be at least one.
Prediction predict(const std::vector<Demand>& kernels, const DeviceInfo& device,
                   const ModelConstants& constants, CacheState cache = CacheState::Warm);

/// With the hardware of this device if it is a GPU, and else with that of the model GPU.
TraceRequest traceRequestFor(const DeviceInfo& device);
/// Nothing where the device has no constants, or the trace assumed other hardware or ended early.
std::optional<Prediction> predictTrace(const TraceRequest& request, const Trace& trace,
                                       const DeviceInfo& device,
                                       CacheState cache = CacheState::Warm);

/// Whether the model covers this experiment on this kind of device, once that has constants.
bool isModelled(const Experiment& experiment, const DeviceInfo& device);

/// Nothing where it is not modelled, or the device has no constants. Throws InputError.
std::optional<Prediction> predictPoint(const Experiment& experiment, const DeviceInfo& device,
                                       const Params& params, CacheState cache = CacheState::Warm);
/// The same for a point of a run. An edited kernel, or a point past a limit, has none.
std::optional<Prediction> predictPoint(const Experiment& experiment, const RunStarted& start,
                                       const Params& params);

} // namespace stridescope
