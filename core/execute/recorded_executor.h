#pragma once

#include "core/execute/executor.h"
#include "core/execute/recorded_device.h"

namespace stridescope {

/// Answers requests with the points of a recording, at once and with no driver. It never makes a
/// point up: one that was not recorded is unsupported.
std::unique_ptr<Executor> makeRecordedExecutor(SharedCatalogue catalogue,
                                               SharedRecordedDevice device);

/// Why a recording cannot answer a request that holds a user's code.
std::string recordedRefusalText(const Request& request);

} // namespace stridescope
