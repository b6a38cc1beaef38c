#include "core/execute/simulator.h"

#include "core/explain/trace_text.h"
#include "core/measure/sampler.h"
#include "core/model/settings.h"
#include "core/system/system.h"

namespace stridescope {
namespace {

/// Beyond the trace's own limit, which does not cover the compiler.
constexpr double graceSeconds = 10;

/// The Linux folder brings the one that its plug-in was built for.
std::filesystem::path oclgrindProgram() {
    const std::filesystem::path own = system::companion(nullptr, "oclgrind");
    return own.empty() ? system::findProgram("oclgrind") : own;
}

} // namespace

std::filesystem::path tracerPlugin() {
    return system::companion("STRIDESCOPE_TRACER", "stridescope-tracer.so");
}

bool canTraceHere() {
    return !tracerPlugin().empty() && !oclgrindProgram().empty();
}

Trace traceThrough(std::unique_ptr<Channel>& channel, const TraceRequest& request,
                   const std::stop_token& stop) {
    // Held here, so that a failure leaves no connection with an answer still to come.
    std::unique_ptr<Channel> own = std::move(channel);
    own->takePrinted();
    own->send({.kind = Order::Kind::Trace, .trace = request});
    const double deadline = steadySeconds() + static_cast<double>(request.timeoutSeconds) +
                            graceSeconds * (own->isRemote() ? 2 : 1);
    // A remote connection may have cost hours in a queue, so its trace is waited for.
    while (own->isRemote() || !stop.stop_requested()) {
        std::optional<Reply> reply = own->receive();
        if (auto* trace = reply ? std::get_if<Trace>(&*reply) : nullptr) {
            own->receive(0);
            trace->printed += own->takePrinted();
            channel = std::move(own);
            return std::move(*trace);
        }
        if (const auto* refusal = reply ? std::get_if<Refusal>(&*reply) : nullptr) {
            channel = std::move(own);
            if (refusal->lacksTracer) {
                throw NoTracer(refusal->text);
            }
            refusal->badInput ? throw InputError(refusal->text) : throw DeviceError(refusal->text);
        }
        if (steadySeconds() > deadline) {
            throw DeviceError(
                "The simulator did not answer within its time limit, so it was stopped.");
        }
    }
    throw Stopped();
}

Trace Simulator::trace(const TraceRequest& request, const std::stop_token& stop) {
    if (!canTraceHere()) {
        throw NoTracer(noTracerText());
    }
    try {
        if (!m_channel) {
            m_channel = std::make_unique<Channel>(
                Route{.wrapper = {oclgrindProgram().string(), "--plugins", tracerPlugin().string(),
                                  "--log", system::nullDevice, "--local-mem-size", "262144",
                                  "--constant-mem-size", "1048576", "--global-mem-size",
                                  "2147483648"}},
                *m_catalogue);
        }
        m_channel->waitUntilReady(stop);
    } catch (const DeviceError&) {
        m_channel.reset();
        throw;
    }
    return traceThrough(m_channel, request, stop);
}

std::optional<Note> Simulator::check(const Request& request, const DeviceFacts& facts, Point& point,
                                     const std::stop_token& stop) {
    Trace found;
    try {
        found = trace({.experiment = request.experiment,
                       .source = request.source,
                       .params = point.params,
                       .seed = Settings(request.settings).seed,
                       .facts = facts},
                      stop);
    } catch (const Stopped&) {
        // A point that failed is worth keeping as it is, and one that passed is not.
        if (point.ok()) {
            throw;
        }
    } catch (const NoTracer&) {
        return NotTraced{false};
    } catch (const std::runtime_error&) {
        return NotTraced{true};
    }
    if (!found.problems.empty()) {
        const std::string reason = diagnosticText(found.problems.front());
        point = {.params = point.params,
                 .status = point.ok() ? Status::Wrong : point.status,
                 .reason = point.ok() ? reason : point.reason + " " + reason,
                 .diagnostics = point.diagnostics,
                 .flags = point.has(flags::edited) ? std::vector<std::string>{flags::edited.word}
                                                   : std::vector<std::string>{},
                 .kernels = point.kernels};
    }
    return found.failure.empty() || !point.ok() ? std::nullopt
                                                : std::optional<Note>(NotTraced{true});
}

} // namespace stridescope
