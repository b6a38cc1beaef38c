#pragma once

#include "core/trace/result_check.h"

// A request's source as a solution to an exercise, whose reference the request has too. Its first
// buffers must be the reference's, and any others empty scratch buffers. What these functions throw
// for a fault of the source, `traceOrFailure` turns into a trace.

namespace stridescope {

namespace limits {
/// Of one work-group, in a small case of an exercise.
constexpr std::int64_t caseInstructions = 50'000'000;
/// Of any one run of a solution.
constexpr std::int64_t checkInstructions = 2'000'000'000;
constexpr std::int64_t checkBufferBytes = GiB;
/// What every GPU offers.
constexpr std::int64_t checkLocalBytes = 48 * KiB;
} // namespace limits

/// Runs every work-group on several kinds of input, and compares each result with the reference's.
Trace traceOfCase(const TraceRequest& request, const Attendance& attendance);
/// Only a prediction, and the faults of a few work-groups.
Trace glanceAtSolution(TraceRequest request, const Attendance& attendance);

/// What the reference gives at one large size. A whole class can share it.
struct RightResult {
    Inputs inputs; ///< The most varied on which the reference has no problem.
    Results buffers;
};

/// Nothing where the reference has a problem at the request's size. Its source is not used.
std::optional<RightResult> rightResultOf(const TraceRequest& request, const Attendance& attendance);

/// Runs every work-group once. The request must have the size and the seed of `right`.
Trace traceAgainst(const RightResult& right, const TraceRequest& request,
                   const Attendance& attendance);
/// Puts into the trace how a result differs from the right one, where the reference has this point.
void compareLarge(const Header& reference, const FilePoint& point,
                  const std::function<std::span<const std::byte>(std::size_t)>& own,
                  const Results& right, Trace& trace);

} // namespace stridescope
