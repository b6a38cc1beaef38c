#pragma once

#include "core/model/device_info.h"
#include "core/opencl/api.h"

namespace stridescope {

struct Discovery {
    DeviceList list;
    std::vector<cl::Device> handles; ///< In the order of list.devices.
};

/// Asks every platform for its devices. Failures become problems in the list.
Discovery discoverDevices();

} // namespace stridescope
