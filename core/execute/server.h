#pragma once

#include "core/execute/executor.h"

namespace stridescope {

/// Takes orders on standard input and replies on standard output, until the input has ended and
/// all are done. If nobody reads the replies any more, it ends the process, even during a launch.
[[noreturn]] void serve(Executor& executor);

} // namespace stridescope
