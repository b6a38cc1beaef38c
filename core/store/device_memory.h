#pragma once

#include "core/model/device_info.h"

// What has been measured of this user's devices, kept in the state folder. Losing it costs only
// a new measurement, so neither function fails.
namespace stridescope {

void recallMeasurements(Devices& devices);
void rememberMeasurements(const DeviceInfo& device);

} // namespace stridescope
