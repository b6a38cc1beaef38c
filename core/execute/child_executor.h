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

inline std::unique_ptr<Executor> makeExecutor(const SharedCatalogue& catalogue,
                                              const Route& route) {
    return route.isRemote() ? makeRemoteExecutor(catalogue, route) : makeGuardedExecutor(catalogue);
}

} // namespace stridescope
