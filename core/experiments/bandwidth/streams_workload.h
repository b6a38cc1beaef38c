#pragma once

#include "core/experiments/bandwidth/stream_blocks.h"
#include "core/measure/workload.h"

namespace stridescope {

enum class StreamModel { NdRange, Single, Staged, Channels };

/// One point of the streams experiment.
struct StreamJob {
    int reads = 1;
    int writes = 1;
    StreamBlocks blocks;
    std::int64_t vector = 1;
    std::int64_t pad = 0;
    StreamModel model = StreamModel::NdRange;
    std::int64_t width = 1; ///< The floats in one piece of a work-item's vector.
    std::int64_t depth = 0; ///< Of a channel.
    bool hasSeparateBanks = false;

    /// Whether each kernel has only one work-item.
    bool isLone() const { return model == StreamModel::Single || model == StreamModel::Channels; }
    std::int64_t lanes() const { return blocks.block / vector; }

    /// Where a work-item's k-th float lies, which may be past an end of the array. Verification and
    /// the picture rest on it.
    std::int64_t floatOf(std::int64_t item, std::int64_t k) const {
        return blocks.start(item / lanes()) + (k / width * lanes() + item % lanes()) * width +
               k % width;
    }
};

Workload streamWorkload(const StreamJob& job, const Bench& bench);

// The program, as it is built here or by an offline compiler.

Defines streamDefines(const StreamJob& job);

/// The widest piece in a program that is built offline, whatever the device.
constexpr std::int64_t offlineWidth = 16;

/// What follows a kernel's name in such a program. It says which values it was built for.
std::string offlineSuffix(const StreamJob& job);
/// Throws Unsupported unless the session's binary has the job's kernels.
void checkOfflineKernels(const StreamJob& job, const Programs& programs);
/// It has the kernels that these jobs launch and no others, since each takes room on an FPGA.
std::string standaloneSource(const std::vector<StreamJob>& jobs);

} // namespace stridescope
