#pragma once

#include "core/language/kernel_file.h"
#include "core/trace/attendance.h"

namespace stridescope {

/// The request's source is an edit of the file, the file itself, or empty for a file of our own.
/// `params` has every value. `traceOrFailure` turns what it throws for the source into a trace.
Trace traceOfFile(const KernelFile& file, const Params& params, const TraceRequest& request,
                  const Attendance& attendance);

} // namespace stridescope
