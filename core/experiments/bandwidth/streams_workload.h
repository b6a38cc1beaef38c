#pragma once

#include "core/experiments/bandwidth/stream_blocks.h"
#include "core/run/workload.h"

namespace stridescope {

enum class StreamModel { NdRange, Single, Staged };

/// One point of the streams experiment.
struct StreamJob {
    int reads = 1;
    int writes = 1;
    StreamBlocks blocks;
    std::int64_t vector = 1;
    std::int64_t pad = 0;
    StreamModel model = StreamModel::NdRange;
};

Workload streamWorkload(const StreamJob& job, const Bench& bench);

} // namespace stridescope
