#pragma once

#include "core/model/device_info.h"

namespace stridescope {

/// A rough count of what one launch does, from which its time is estimated before it is made.
struct Work {
    double bytes = 0;       ///< Moved to or from main memory, in a good order.
    double scattered = 0;   ///< Accesses that each fetch a cache line of their own.
    double steps = 0;       ///< Instructions of all work-items together. A vector's counts once.
    double waits = 0;       ///< Loads that a GPU's work-item waits for, of all of them together.
    double atomics = 0;     ///< Atomic operations that must take turns.
    double copiedBytes = 0; ///< Copied between the host and the device.
    std::int64_t items = 1;
    std::int64_t groupSize = 1;
};

/// From the typical rates of a device of this kind and size. It can be off by a factor of three.
double estimatedSeconds(const Work& work, const DeviceInfo& device);

/// A count for Work, where products can be too large for an integer.
constexpr double amount(std::int64_t count) {
    return static_cast<double>(count);
}

} // namespace stridescope
