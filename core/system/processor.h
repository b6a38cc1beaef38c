#pragma once

#include <cstdint>
#include <vector>

// What the operating system says of the processor's caches and pages.
namespace stridescope::system {

struct ProcessorCache {
    std::int64_t bytes = 0;
    std::int64_t ways = 0; ///< 0 where the system does not say.
};

/// The data caches, smallest first, or none where the system does not say.
std::vector<ProcessorCache> processorCaches();

std::int64_t smallPageBytes();
/// The size of the pages that adviseLargePages gets, or 0 where it gets none.
std::int64_t hugePageBytes();
/// How many small pages the largest TLB for data holds, or 0 where the processor does not say.
std::int64_t tlbEntries();

} // namespace stridescope::system
