#pragma once

#include "core/model/value.h"

#include <cstdint>
#include <functional>

namespace stridescope {

/// A change of a point that removes one cause of a CPU's slowness.
enum class Remedy { Padding, Prefetching, HugePages, FewerVisits };

/// Accesses in which each work-item makes equal steps through one buffer, and the next work-item
/// makes the same steps, one element further on.
struct EvenSteps {
    std::int64_t visits = 1;
    std::int64_t stepBytes = 4;
    std::int64_t elementBytes = 4;
    std::int64_t neighbours = 1; ///< How many work-items of a work-group follow each other so.
    std::int64_t bufferBytes = 0;
    bool hasSmallPages = false;
    bool isPrefetched = false;
    /// The parameter that applies a remedy, with its new value, for a cache line of this size.
    std::function<Params::Entry(Remedy, std::int64_t)> change;
};

} // namespace stridescope
