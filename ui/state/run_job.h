#pragma once

#include "core/execute/executor.h"
#include "core/text/progress.h"

namespace stridescope {

/// What a machine's thread does for the run controller.
struct RunJob {
    /// Hands events to the window, and returns once the thread may go on.
    using Deliver = std::function<void(std::vector<Event>, const Progress&)>;

    std::vector<Request> requests;
    bool isRecorded = false; ///< Then its points come all at once.
    std::stop_token stop;
    std::stop_token replaced;
    Deliver deliver;

    /// Gives the reason why a run could not start or could not be saved, or nothing.
    std::string runOn(Executor& executor) const;
};

} // namespace stridescope
