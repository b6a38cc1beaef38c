#pragma once

#include "core/experiments/file/file_workload.h"
#include "core/model/trace.h"

// The traces that come with a lab, so that it has a picture and a prediction without a simulator.

namespace stridescope {

/// For Experiment::storedTrace. They are read when the first is asked for.
std::function<std::optional<Trace>(const TraceRequest&)>
storedTracesOf(const std::string& id, std::shared_ptr<const KernelFile> file);

} // namespace stridescope
