#pragma once

#include "core/model/demand.h"

namespace stridescope {

constexpr int sectorBytes = 32;

/// What one compute unit holds, and how many lanes each of its units serves in a cycle. The figures
/// are those of NVIDIA's programming guide.
struct Architecture {
    std::int64_t capability = 0;
    std::int64_t residentItems = 0;
    std::int64_t residentGroups = 0;
    std::int64_t localBytes = 0;
    std::int64_t reservedBytes = 0;   ///< Of those, for each work-group.
    std::int64_t firstCacheBytes = 0; ///< Local memory is taken out of it.
    double floatLanes = 0;
    double doubleLanes = 0;
    double accessLanes = 0;
    double tensorFlops = 0; ///< In half precision with sums in single, as `mma` reaches it.

    /// Of its second cache, of which one is further away.
    bool hasTwoHalves() const { return capability == 80 || capability == 90; }
    std::int64_t mostLocalBytes() const { return localBytes - reservedBytes; }
};

/// That of an H100 for 0, and otherwise the nearest that is known.
const Architecture& architectureOf(std::int64_t capability);

struct Occupancy {
    std::int64_t groups = 1; ///< On one compute unit at a time. It is 0 if not even one fits.
    double share = 1;        ///< Of the SIMD groups that it can hold.
    OccupancyLimit limit = OccupancyLimit::Threads;
};

Occupancy occupancyOf(const Architecture& architecture, const Demand& demand);

} // namespace stridescope
