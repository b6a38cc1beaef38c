#pragma once

#include "core/experiments/bandwidth/streams_workload.h"

// The program of the streams experiment, as it is built here or by an offline compiler.

namespace stridescope {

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
