#pragma once

#include "core/model/catalogue.h"

// What a SIMD group's accesses cost, by the textbook's rules. It needs no device.

namespace stridescope {

/// The hardware that the model assumes.
struct Assumptions {
    std::int64_t lanes = 32;
    std::int64_t sectorBytes = 32;
    std::int64_t lineBytes = 128;
    std::int64_t banks = 32;
};

const Parameters& assumptionParameters();
/// What is not given keeps its default. Throws InputError.
Assumptions assumptionsFrom(const Params& given);

/// A GPU on paper, whose limits are those of a large real one.
DeviceInfo modelGpu();

struct LaneAccess {
    std::int64_t lane = 0;
    std::int64_t byte = 0; ///< From the start of the buffer.
    std::int64_t bytes = 0;
};

/// For one request, or as the mean of several. Global memory has the first three.
struct AccessCost {
    double sectors = 0;
    double lines = 0;
    double usedShare = 0;
    std::int64_t conflictDegree = 0; ///< Of several requests, the worst.
};

/// The accesses that the lanes make together.
struct MemoryRequest {
    ArrayUse use;
    std::vector<LaneAccess> accesses;
    AccessCost cost;
};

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
    std::string cpuNote; ///< For a point on a CPU, whose curve the picture may not explain.

    /// The distinct uses of arrays, in the order in which they first occur.
    std::vector<ArrayUse> uses() const;
    AccessCost costOf(const ArrayUse& use) const;
    AccessCost overallCost() const;
};

/// The experiments that have a picture.
std::vector<const Experiment*> picturedExperiments(const Catalogue& catalogue);

/// The picture of one point. Parameters that are not given take the device's defaults; a CPU's
/// point is pictured as a GPU would run it. Throws InputError.
AccessPicture pictureOf(const Experiment& experiment, const DeviceInfo& device, const Params& given,
                        const Assumptions& assumptions);

/// The distinct words that each bank must serve.
std::vector<std::int64_t> bankLoads(const MemoryRequest& request, std::int64_t banks);

} // namespace stridescope
