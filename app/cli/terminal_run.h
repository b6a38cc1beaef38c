#pragma once

#include "core/execute/executor.h"
#include "core/model/catalogue.h"

namespace stridescope::cli {

/// Runs a request with progress on standard error, keeps it in the history, hands the record to
/// `deliver`, and gives the exit code. Ctrl-C and SIGTERM stop it, and the finished points are
/// still delivered, even if the driver never returns.
int runInTerminal(const Catalogue& catalogue, Executor& executor, const Request& request,
                  const std::function<void(const RunRecord&)>& deliver);

} // namespace stridescope::cli
