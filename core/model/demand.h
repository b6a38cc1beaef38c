#pragma once

#include <cstdint>

namespace stridescope {

/// What one kernel's launch asks of a GPU. It holds no speeds.
struct Demand {
    std::int64_t groups = 1;
    std::int64_t simdGroupsPerGroup = 1;
    std::int64_t lanes = 1;
    std::int64_t visitBytes = 1; ///< The most that one visit to main memory brings.

    /// The counts of one SIMD group.
    struct {
        double globalRequests = 0;
        double lines = 0;             ///< Added up over its requests.
        double cachePasses = 0;       ///< Through the banks of the first cache.
        double fewestCachePasses = 0; ///< If no two lanes met in a bank.
        double localRequests = 0;
        double localPasses = 0;
        double readSectors = 0; ///< Those that the first cache does not already hold.
        double writtenSectors = 0;
        double partlyWrittenLines = 0; ///< Each costs the second cache as much as another sector.
        double waits = 0;
        double instructions = 0;
        double barriers = 0; ///< Only a trace counts them.
    } each;

    // The counts of the whole launch, where its data is not in a cache.
    double usedBytes = 0;
    double movedBytes = 0;     ///< To and from main memory.
    double askedBytes = 0;     ///< Of those, in the sectors that the requests touch.
    double rereadBytes = 0;    ///< Of those, read only because a write does not fill its sector.
    double memoryVisits = 0;   ///< Separate places in main memory, each of which must be opened.
    double footprintBytes = 0; ///< In whole lines.
};

} // namespace stridescope
