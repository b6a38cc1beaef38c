#pragma once

#include "core/run/executor.h"

namespace stridescope::cli {

/// Runs a request with progress on standard error, hands the record to `deliver`, and gives the
/// exit code. Ctrl-C and SIGTERM stop it, and the finished points are still delivered.
int runInTerminal(const Request& request, const std::function<void(const RunRecord&)>& deliver);

} // namespace stridescope::cli
