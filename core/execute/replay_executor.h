#pragma once

#include "core/execute/executor.h"

#include <memory>

namespace stridescope {

/// Plays a recording point by point, over about two seconds, whatever the request. Its points
/// already exist, so a stop sends all the rest at once.
std::unique_ptr<Executor> makeReplayExecutor(RunRecord recording);

} // namespace stridescope
