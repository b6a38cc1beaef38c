#pragma once

#include "core/measure/workload.h"
#include "core/model/note.h"

namespace stridescope {

/// One launch, as both clocks saw it.
struct Timing {
    double hostSeconds = 0;
    std::optional<double> eventSeconds; ///< Nothing where the driver gives no times.
    std::vector<Phase> phases;
};

Timing timeLaunch(const std::function<Enqueued()>& launch,
                  const std::vector<std::string>& eventNames = {});

/// What a warmed device's clocks are like.
struct Calibration {
    double emptyHostSeconds = 0;
    double emptyEventSeconds = 0; ///< After a lead-in.
    double leadInHostSeconds = 0; ///< A lead-in and an empty launch.
    /// Keeps a GPU busy while a timed launch is being submitted. An idle one would count the
    /// submission, 3 µs on an H100, in the launch's event. nvbench does the same.
    std::function<void()> leadIn = [] {};
    std::optional<ClockFault> eventFault; ///< Why its events cannot be believed.
};

/// Raises the device's clock speed with a spell of work, and times an empty launch.
Calibration warmUp(Session& session);

/// Checks event times against the host clock. Nothing means that they can be believed.
std::optional<ClockFault> eventFault(std::span<const Timing> timings, double emptyHostSeconds);

/// A launch that reads a whole array and does nothing else.
Launch plainRead(Session& session, const Array& array, const cl::Buffer& sink);

/// A function that pushes everything else out of the device's caches, and waits.
std::function<void()> evictor(Session& session);

} // namespace stridescope
