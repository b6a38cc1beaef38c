#pragma once

#include "core/model/device_info.h"

// What has been measured of this user's devices, kept in the state folder. Losing it costs only
// a new measurement, so neither function fails.
namespace stridescope {

/// Gives a sentence for the user where the file cannot be read, or an empty one.
std::string recallMeasurements(Devices& devices);
/// Replaces a damaged file, and leaves that of a later version alone.
void rememberMeasurements(const DeviceInfo& device);

} // namespace stridescope
