#pragma once

#include "core/trace/file_run.h"

namespace stridescope {

/// For each buffer. Those that are not checked have no content.
using Results = std::vector<std::vector<std::byte>>;

std::optional<Results> resultsOf(FileRun& run, bool mustBeFinite);
/// Names the first wrong element and counts them all. It is empty if there is none. Otherwise it
/// adds them to `evidence`.
std::string difference(const FilePoint& point, std::size_t place, std::span<const std::byte> own,
                       std::span<const std::byte> right, const Tolerance& tolerance,
                       Evidence& evidence);
/// A sentence if the trace writes to an input, and otherwise nothing.
std::string writtenInput(const Trace& trace, const Header& header);

/// Holds the result of a run that has no problem against its formulas and against the reference
/// variant, and then compares the two on other inputs. The outcome goes into the run's trace.
/// `reference` is null if the run is of the reference itself.
void checkResult(std::unique_ptr<FileRun> run, const KernelFile* reference,
                 const TraceRequest& request, const watch::Rules& rules,
                 const std::stop_token& stop, Trace& trace);

/// About how many more runs that takes.
constexpr int runsToCompare = 9;

} // namespace stridescope
