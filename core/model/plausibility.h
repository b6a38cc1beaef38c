#pragma once

#include "core/model/record.h"

namespace stridescope {

/// Flags a point whose bandwidth is more than the run's device can give: more than its caches can,
/// or, where no cache helped, well above its measured peak.
void flagIfBeyondDevice(const RunStarted& start, Point& point);

/// Flags a point whose bandwidth is well above that of the link that its bytes must cross.
void flagIfBeyondLink(double linkGbPerS, Point& point);

} // namespace stridescope
