#pragma once

#include "core/model/trace.h"

// The file of traces that comes with each lab. Only the program itself reads it.

namespace stridescope {

struct TraceStore {
    TraceRequest request; ///< What its traces were made with, but for their values.
    std::vector<Trace> traces;
};

/// Keeps the first few examples of each access.
std::string traceStoreText(const TraceStore& store);
/// No text gives no traces. Throws InputError.
TraceStore parseTraceStore(std::string_view text);

} // namespace stridescope
