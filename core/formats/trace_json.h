#pragma once

#include "core/formats/json.h"
#include "core/model/trace.h"

// A trace and its request, as they pass between processes. The readers throw InputError.

namespace stridescope {

Json toJson(const TraceRequest& request);
TraceRequest traceRequestFrom(const Field& field);

/// These two are also what `explain --json` prints.
Json toJson(const TracedAccess& access);
Json toJson(const TraceProblem& problem);

Json toJson(const Trace& trace);
Trace traceFrom(const Field& field);

} // namespace stridescope
