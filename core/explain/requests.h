#pragma once

#include "core/explain/assumptions.h"
#include "core/model/access.h"

#include <span>

// How the accesses of single work-items become the requests that the memory sees.

namespace stridescope {

/// For one request, or as the mean of several. Local memory has the last alone.
struct AccessCost {
    double sectors = 0;
    double lines = 0;
    double pages = 0;
    double usedShare = 0;            ///< Of the bytes in its sectors, those that it uses itself.
    double neverUsedShare = 0;       ///< Those that no access of the whole launch uses.
    std::int64_t conflictDegree = 0; ///< Of several requests, the worst.
};

/// The accesses that a GPU's lanes make together, or a few that a CPU's core makes in turn.
struct MemoryRequest {
    ArrayUse use;
    std::vector<LaneAccess> accesses;
    double times = 1; ///< How many requests it stands for, in a loop that was cut short.
    AccessCost cost;
    std::vector<std::int64_t> neverUsedWords; ///< In its sectors, in order.
};

struct Requests {
    std::vector<MemoryRequest> list;
    bool isCut = false; ///< A long loop was cut short.
};

/// Those of a work-group's first lanes, without their costs.
Requests requestsOfLanes(const AccessPattern& pattern, std::int64_t lanes,
                         std::int64_t mostRounds = 64);
/// The first accesses to each array when one core runs the work-items one after another, from
/// barrier to barrier. They come `together` at a time, without their costs.
Requests requestsOfCore(const AccessPattern& pattern, std::int64_t together);

/// The numbers of the aligned blocks of `blockBytes` that these accesses touch, in order.
std::vector<std::int64_t> blocksOf(std::span<const LaneAccess> accesses, std::int64_t blockBytes);
/// The distinct words that each bank must serve, for each group of lanes that is served together.
std::vector<std::vector<std::int64_t>> bankLoads(const MemoryRequest& request, std::int64_t banks);

} // namespace stridescope
