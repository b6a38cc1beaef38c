#pragma once

#include "core/model/device_info.h"

namespace stridescope {

/// Takes "h100", "sim:h200", or nothing for the first of those. Throws InputError.
DeviceInfo simulatedGpu(const std::string& name);

} // namespace stridescope
