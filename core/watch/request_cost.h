#pragma once

#include "core/model/access.h"
#include "core/simulate/observer.h"

// The quick way to the counts that core/explain/requests.h defines, for a warp of 32 lanes.

namespace stridescope::watch {

struct RequestCost {
    std::int32_t cost = 0;  ///< Sectors, or passes through the banks.
    std::int32_t ideal = 0; ///< The least that the same bytes could cost.
};

/// `first` is the first lane's address.
RequestCost sectorsOf(const sim::Shape& shape, std::int64_t first, int bytes,
                      const Assumptions& assumed);
/// Lanes that change one word atomically take turns, while those that read or write it do not.
RequestCost passesOf(const sim::Shape& shape, std::int64_t first, int bytes, Motion motion,
                     const Assumptions& assumed);

} // namespace stridescope::watch
