#pragma once

#include "core/execute/channel.h"
#include "core/execute/executor.h"

namespace stridescope {

/// Runs one request in a child, as Executor::run does, and follows it to its end whatever becomes
/// of the child. `channel` is empty afterwards if the child had to be given up.
void runInChild(const Catalogue& catalogue, std::unique_ptr<Channel>& channel,
                const Request& request, const EventSink& sink, const std::stop_token& stop);

} // namespace stridescope
