#pragma once

#include "core/execute/executor.h"
#include "core/teach/examination.h"

namespace stridescope {

/// Runs a correct solution and the reference on a real device at the full size. It adds the
/// speed-up or the reason why there is none, or else finds the solution wrong. Throws Stopped.
void timeAgainstReference(Examination& examination, const Exercise& exercise,
                          const Source& solution, Executor& executor, int device,
                          std::int64_t salt = 0, const std::stop_token& stop = {});

} // namespace stridescope
