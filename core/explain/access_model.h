#pragma once

#include "core/explain/core_counts.h"
#include "core/explain/requests.h"
#include "core/model/catalogue.h"
#include "core/model/trace.h"

// What the accesses of a GPU's SIMD group or a CPU's core cost, by the textbook's rules. It needs
// no device.

namespace stridescope {

/// A GPU on paper, whose limits are those of a large real one.
DeviceInfo modelGpu();

struct AccessPicture {
    std::string experiment;
    Params params;
    Assumptions assumptions;
    std::string kernel;
    std::int64_t group = 0;
    std::int64_t lanes = 0; ///< Fewer than assumed where the work-group is smaller.
    std::vector<MemoryRequest> requests;
    std::vector<std::string> remarks;
    Labels labels;
    bool onCpu = false; ///< Then each request holds successive accesses of one core.
    int line = 0; ///< In a trace, that of the requests. Which words are never used is then unknown.
    std::optional<CoreCounts> core; ///< Where a CPU's caches can be counted.

    /// The distinct uses of arrays, in the order in which they first occur.
    std::vector<ArrayUse> uses() const;
    AccessCost costOf(const ArrayUse& use) const;
    AccessCost overallCost() const;
};

/// The experiments that have a picture.
std::vector<const Experiment*> picturedExperiments(const Catalogue& catalogue);

/// The value of each of a point's parameters. Throws InputError.
Params checkedPoint(const Experiment& experiment, const DeviceInfo& device, const Params& given);
/// A point's access pattern, and the value of each of its parameters. Throws InputError.
std::pair<AccessPattern, Params> patternOf(const Experiment& experiment, const DeviceInfo& device,
                                           const Params& given);

/// Throws InputError.
AccessPicture pictureOf(const Experiment& experiment, const DeviceInfo& device, const Params& given,
                        const Assumptions& assumptions);

/// The requests that a trace has kept of one access.
AccessPicture pictureOf(const TraceRequest& request, const Trace& trace, const TracedAccess& access,
                        Labels labels);

} // namespace stridescope
