#pragma once

#include "core/model/device_info.h"

// Drivers give devices long names. These are for lists, titles and legends; files keep the full
// one.
namespace stridescope {

/// "Intel Core i7-8550U", for "pthread-haswell-Intel(R) Core(TM) i7-8550U CPU @ 1.80GHz".
std::string readableName(const DeviceInfo& device);
/// "H100", "RTX 3050" or "Xeon": short enough for a button or a legend.
std::string shortName(const DeviceInfo& device);

} // namespace stridescope
