#pragma once

#include "core/model/record.h"

#include <stop_token>

namespace stridescope {

/// Runs requests. Every call blocks, and only one thread may use it at a time.
class Executor {
public:
    virtual ~Executor() = default;

    /// Throws DeviceError or Stopped only where the devices are in another process.
    virtual DeviceList devices(std::stop_token stop = {}) = 0;

    /// Throws InputError, DeviceError or Stopped before the first event. After RunStarted every
    /// outcome, a failure too, arrives as events that end with RunFinished.
    virtual void run(const Request& request, const EventSink& sink, std::stop_token stop) = 0;
};

} // namespace stridescope
