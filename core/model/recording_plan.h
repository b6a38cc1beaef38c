#pragma once

#include "core/model/experiment.h"

#include <limits>
#include <set>

namespace stridescope {

/// The points that a recording of one experiment still lacks, as a few large requests.
class RecordingPlan {
public:
    /// Leaves out the points in `present`, and those that the device cannot run. Beyond the default
    /// run, it also leaves out very long launches.
    RecordingPlan(const Experiment& experiment, const DeviceInfo& device, Coverage coverage,
                  const std::vector<Point>& present);

    const std::vector<Request>& requests() const { return m_requests; }
    std::int64_t points() const { return m_points; }

private:
    void add(const Request& request);
    void split(const Request& request, const std::string& key, const Values& values);

    const Experiment* m_experiment;
    Devices m_devices;
    double m_longestSeconds = std::numeric_limits<double>::infinity();
    std::set<Values> m_covered;
    std::vector<Request> m_requests;
    std::int64_t m_points = 0;
};

} // namespace stridescope
