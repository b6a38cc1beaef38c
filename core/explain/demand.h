#pragma once

#include "core/explain/requests.h"
#include "core/model/demand.h"

namespace stridescope {

/// A wider access takes several instructions, and so makes several requests.
constexpr std::int64_t widestAccessBytes = 16;

/// The requests of some SIMD groups of one work-group, which stand for those of the whole launch.
struct SampledLaunch {
    std::vector<MemoryRequest> requests;
    std::int64_t groups = 1;
    std::int64_t groupSize = 1;
    std::int64_t simdGroups = 1; ///< How many made the requests. They share the first cache.
    std::function<std::int64_t(const std::string&)> arrayBytes;
    // These are as in AccessPattern.
    std::function<bool(std::int64_t)> isUsed;
    double waits = 1;
    double instructions = 0;
};

Demand demandOf(const SampledLaunch& launch, const Assumptions& assumed, std::int64_t fetchBytes);
/// Follows the first SIMD group, and takes all others to be like it. Main memory is read
/// `fetchBytes` at a time.
Demand demandOf(const AccessPattern& pattern, const Assumptions& assumed, std::int64_t fetchBytes);

} // namespace stridescope
