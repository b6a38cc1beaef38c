#pragma once

#include "core/measure/workload.h"
#include "core/model/work.h"

namespace stridescope {

/// Reads every `gap`-th element of a set, as many times over as a good timing needs.
struct RereadJob {
    std::int64_t bytes = 0;
    std::int64_t width = 1; ///< The ints in an element.
    std::int64_t gap = 1;
    std::int64_t loadsPerUnit = 0; ///< About how many loads each compute unit is to make.
};

Work rereadWork(const RereadJob& job, const DeviceInfo& device);
Workload rereadWorkload(const RereadJob& job, const Bench& bench);

} // namespace stridescope
