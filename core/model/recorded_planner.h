#pragma once

#include "core/model/planner.h"
#include "core/model/recorded_points.h"

namespace stridescope {

/// As planRun, for a recorded device. Whatever the request leaves out takes its default where that
/// was recorded, and otherwise the nearest values that were. A point that the request itself names
/// stays in the plan even if it was not recorded.
Plan planRecordedRun(const RecordedPoints& recorded, const DeviceInfo& device,
                     const Request& request);

} // namespace stridescope
