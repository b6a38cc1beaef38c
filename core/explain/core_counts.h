#pragma once

#include "core/model/device_info.h"
#include "core/model/even_steps.h"

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

// What one work-item's accesses ask of the caches and the TLB of a CPU's core.

namespace stridescope {

/// Where one work-item's lines lie in one cache.
struct SetLoads {
    int level = 1;
    std::int64_t ways = 0;
    std::vector<std::int64_t> lines; ///< For each set.

    std::int64_t capacity() const { return ways * std::ssize(lines); }
    std::int64_t fullest() const;
    std::int64_t usedSets() const;
};

enum class CpuCause { CacheSets, CacheSize, Tlb, Prefetcher };

struct CoreCounts {
    std::int64_t stepBytes = 0;
    std::int64_t lineBytes = 0;
    std::int64_t lines = 0;
    std::int64_t sharers = 1; ///< The successive work-items that use the same lines.
    /// L1 and L2. A last level is shared, and chooses its sets by a hash that is not published.
    std::array<SetLoads, 2> caches;
    std::int64_t pageBytes = 0;
    std::int64_t pages = 0;
    std::int64_t tlbEntries = 0;
    bool isTlbAssumed = false;
    bool fitsInL2 = false; ///< The whole buffer does, in those of all cores together.

    /// Of what the counts exceed, that which lies furthest from the core.
    std::optional<CpuCause> cause;
    int level = 1; ///< Of the cache that the cause is about.

    const SetLoads& shownCache() const { return caches.at(level - 1); }
};

/// Nothing unless the device is a CPU whose system has described its caches and pages.
std::optional<CoreCounts> countCore(const EvenSteps& steps, const DeviceInfo& device);

} // namespace stridescope
