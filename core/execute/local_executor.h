#pragma once

#include "core/execute/executor.h"
#include "core/model/catalogue.h"

#include <memory>

namespace stridescope {

/// An executor that owns the OpenCL state in this process and keeps it between runs. It runs
/// an edited kernel here too, so only a process that may crash should hand it one.
std::unique_ptr<Executor> makeLocalExecutor(SharedCatalogue catalogue);

} // namespace stridescope
