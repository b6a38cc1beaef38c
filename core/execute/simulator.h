#pragma once

#include "core/execute/channel.h"
#include "core/model/catalogue.h"

namespace stridescope {

/// Where our plug-in for Oclgrind is, or an empty path.
std::filesystem::path tracerPlugin();
/// Whether this machine has Oclgrind and the plug-in.
bool canTraceHere();

/// Sends the order, and waits for its trace. The channel is ended where it cannot be used again.
/// Throws InputError, DeviceError or Stopped.
Trace traceThrough(std::unique_ptr<Channel>& channel, const TraceRequest& request,
                   const std::stop_token& stop);

/// Oclgrind in a child process, which is kept from trace to trace.
class Simulator {
public:
    explicit Simulator(SharedCatalogue catalogue) : m_catalogue(std::move(catalogue)) {}

    /// Throws NoTracer, InputError, DeviceError or Stopped.
    Trace trace(const TraceRequest& request, const std::stop_token& stop);
    /// Makes a point of a user's kernel wrong if its trace has a problem. Gives a note where there
    /// could be no trace. Throws Stopped.
    std::optional<Note> check(const Request& request, const DeviceFacts& facts, Point& point,
                              const std::stop_token& stop);

private:
    SharedCatalogue m_catalogue;
    std::unique_ptr<Channel> m_channel;
};

} // namespace stridescope
