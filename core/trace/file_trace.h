#pragma once

#include "core/language/kernel_file.h"
#include "core/trace/attendance.h"

namespace stridescope {

namespace limits {
/// Of each case of an exercise.
constexpr std::int64_t checkInstructions = 50'000'000;
constexpr std::int64_t checkBufferBytes = 16 * MiB;
/// What every GPU offers.
constexpr std::int64_t checkLocalBytes = 48 * KiB;
} // namespace limits

// What these throw for a fault of the source, `traceOrFailure` turns into a trace.

/// The request's source is an edit of the file, the file itself, or empty for a file of our own.
/// `params` has every value.
Trace traceOfFile(const KernelFile& file, const Params& params, const TraceRequest& request,
                  const Attendance& attendance);

/// Runs every work-group of the request's source, and compares its result with that of the
/// request's reference. Its first buffers must be the reference's, and any others empty scratch
/// buffers.
Trace traceOfSolution(const TraceRequest& request, const Attendance& attendance);

} // namespace stridescope
