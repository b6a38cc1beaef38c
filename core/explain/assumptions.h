#pragma once

#include "core/model/access.h"
#include "core/model/device_info.h"
#include "core/model/parameter.h"

namespace stridescope {

constexpr std::int64_t pageBytes = 4096;

const Parameters& assumptionParameters();
/// What is not given follows the device's vendor, or NVIDIA where that is unknown. Throws
/// InputError.
Assumptions assumptionsFor(const DeviceInfo& device, const Params& given = {});
/// By the keys of assumptionParameters().
Params valuesOf(const Assumptions& assumed);

} // namespace stridescope
