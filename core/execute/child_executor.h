#pragma once

#include "core/execute/executor.h"
#include "core/execute/route.h"
#include "core/model/catalogue.h"

namespace stridescope {

/// Runs requests on another machine, over one connection that is opened when it is first needed.
std::unique_ptr<Executor> makeRemoteExecutor(SharedCatalogue catalogue, Route route);

/// Runs requests on this machine: an edited kernel in a child process of its own, under its time
/// limit, and everything else in this process.
std::unique_ptr<Executor> makeGuardedExecutor(SharedCatalogue catalogue);

/// Runs every built-in experiment in a child process, which is kept from run to run. A stop ends
/// the child if it does not answer at once, and a driver that crashes or runs out of memory ends
/// only the child.
std::unique_ptr<Executor> makeIsolatedExecutor(const SharedCatalogue& catalogue);

inline std::unique_ptr<Executor> makeExecutor(const SharedCatalogue& catalogue,
                                              const Route& route) {
    return route.isRemote() ? makeRemoteExecutor(catalogue, route) : makeGuardedExecutor(catalogue);
}

} // namespace stridescope
