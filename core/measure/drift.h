#pragma once

#include "core/model/point.h"

#include <functional>

namespace stridescope {

class Session;

/// A function that gives the device's present speed in GB/s, from a short spell of plain reading.
std::function<double()> controlOf(Session& session);

/// Follows the control through one run, and tells when the machine's speed has changed.
class DriftWatch {
public:
    /// Speeds within a factor of `tolerance` of each other count as the same.
    DriftWatch(std::function<double()> control, double tolerance, std::function<double()> now);

    /// The present speed. It is measured again only once the last reading is a little old.
    double reading();
    bool hasDrifted(const ControlReadings& readings) const;

private:
    bool differ(double a, double b) const;

    std::function<double()> m_control;
    double m_tolerance;
    std::function<double()> m_now;
    std::vector<double>
        m_steady; ///< The first readings that agreed. Their median is the usual speed.
    double m_latest = 0;
    double m_nextDue = 0;
};

} // namespace stridescope
