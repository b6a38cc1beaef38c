#pragma once

#include "core/model/experiment.h"

#include <set>

namespace stridescope {

/// The points that a recording of one experiment still lacks, as a few large requests.
class RecordingPlan {
public:
    /// Leaves out the points in `present`, those that the device cannot run, and those whose
    /// launches would be very long.
    RecordingPlan(const Experiment& experiment, const DeviceInfo& device, Coverage coverage,
                  const std::vector<Point>& present);

    const std::vector<Request>& requests() const { return m_requests; }
    std::int64_t points() const { return m_points; }

private:
    void add(const Request& request);
    void split(const Request& request, const std::string& key, const Values& values);

    const Experiment* m_experiment;
    Devices m_devices;
    std::set<Values> m_covered;
    std::vector<Request> m_requests;
    std::int64_t m_points = 0;
};

} // namespace stridescope
