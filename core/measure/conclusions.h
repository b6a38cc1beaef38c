#pragma once

#include "core/model/experiment.h"

// What follows from a finished run as a whole.
namespace stridescope {

/// The experiment's findings for each curve.
std::vector<Finding> findingsOf(const Experiment& experiment, const RunRecord& record);

/// The run's first device, with its peak and cache sizes as this run leaves them. `asked` is the
/// request before it was resolved or tuned.
DeviceInfo measuredDevice(const Experiment& experiment, const Request& asked,
                          const RunRecord& record);

} // namespace stridescope
