#pragma once

#include "core/formats/json.h"
#include "core/model/trace.h"

// A trace and its request, as they pass between processes and as the labs store them.

namespace stridescope {

void fields(const Field& field, Assumptions& assumed);
void fields(const Field& field, TraceRequest& request);
void fields(const Field& field, TracedAccess& access);
void fields(const Field& field, Trace& trace);

/// The file of traces that comes with each lab.
struct TraceStore {
    TraceRequest request; ///< What its traces were made with, but for their values.
    std::vector<Trace> traces;
};

void fields(const Field& field, TraceStore& store);

} // namespace stridescope
