#pragma once

#include "core/trace/file_run.h"

namespace stridescope {

/// Holds the result of a run that has no problem against its formulas and against the reference
/// variant, and then compares the two on other inputs. The outcome goes into the run's trace.
/// `reference` is null if the run is of the reference itself.
void checkResult(std::unique_ptr<FileRun> run, const KernelFile* reference,
                 const TraceRequest& request, const watch::Rules& rules,
                 const std::stop_token& stop, Trace& trace);

/// About how many more runs that takes.
constexpr int runsToCompare = 9;

} // namespace stridescope
