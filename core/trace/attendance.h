#pragma once

#include "core/model/trace.h"
#include "core/watch/watched_launch.h"

#include <stop_token>

namespace stridescope {

namespace limits {
/// A sample touches only a part of its buffers.
constexpr std::int64_t sampledBytes = GiB;
constexpr std::int64_t simulatedBytes = 8 * GiB;
} // namespace limits

struct TraceProgress {
    double share = 0;
    double secondsLeft = 0; ///< An estimate.
};

/// "12% is done, and about 40 s are left."
std::string progressText(const TraceProgress& progress);

/// Who waits for a trace.
struct Attendance {
    std::stop_token stop;
    /// Is called on the tracing thread, about twice a second once the first has passed.
    std::function<void(const TraceProgress&)> progress;
    int cores = 0; ///< At 0 it takes all that it may use.
};

/// Thrown at a request's time limit.
struct OutOfTime {};

/// What follows from the request's patience. Its `check` throws Stopped or OutOfTime.
watch::Rules rulesFor(const TraceRequest& request, const Attendance& attendance);
/// Adds a launch's end to its trace, as a problem or as a failure. Gives whether it ran to its end.
bool takeEnding(const watch::Ending& ending, const TraceRequest& request, Trace& trace);
/// Turns what a trace throws for a fault of the source into its failure. Throws InputError,
/// NoCompiler or Stopped.
Trace traceOrFailure(const TraceRequest& request, const std::function<Trace()>& trace);

} // namespace stridescope
