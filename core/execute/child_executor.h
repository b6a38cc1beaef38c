#pragma once

#include "core/execute/executor.h"
#include "core/execute/route.h"

namespace stridescope {

/// Runs requests on another machine, over one connection that is opened when it is first needed.
std::unique_ptr<Executor> makeRemoteExecutor(Route route);

/// Runs requests on this machine: an edited kernel in a child process of its own, under its time
/// limit, and everything else in this process.
std::unique_ptr<Executor> makeGuardedExecutor();

inline std::unique_ptr<Executor> makeExecutor(const Route& route) {
    return route.isRemote() ? makeRemoteExecutor(route) : makeGuardedExecutor();
}

} // namespace stridescope
