#pragma once

#include "core/measure/clocks.h"
#include "core/model/record.h"

namespace stridescope {

/// Turns workloads into points: launch untimed, sample, check every launch, flag.
class Meter {
public:
    /// Warms the devices. The bench must outlive the meter. Notes on the timer go to `sink`.
    Meter(const Bench& bench, EventSink sink);

    /// Fills in everything but the point's parameters. Throws Stopped, or the driver's errors.
    Point measure(const Workload& workload);

private:
    Point timedPoint(const Workload& workload);
    void checkExtraLaunches(const Workload& workload) const;
    Batch sample(const Workload& workload, Timer timer, std::vector<Timing>& timings) const;
    void addFlags(const Workload& workload, Timer timer, Point& point) const;
    void noteHostClock(ClockFault fault);

    const Bench& m_bench;
    EventSink m_sink;
    Calibration m_calibration;
    std::optional<ClockFault> m_notedFault;
};

} // namespace stridescope
