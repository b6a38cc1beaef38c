#pragma once

#include "core/opencl/session.h"

namespace stridescope {

/// The best rate, in GB/s, of a copy between pinned host memory and the device, in either
/// direction.
double linkGbPerS(Session& session);

} // namespace stridescope
