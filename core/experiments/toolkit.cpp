#include "core/experiments/toolkit.h"

#include <fmt/format.h>

#include <limits>

namespace stridescope {

Parameter accessParameter() {
    return {.key = accessKey.name,
            .label = "Access",
            .help = "Whether the kernel reads the elements or writes them.",
            .kind = Kind::Choice,
            .choices = accessKey.choices()};
}

Metric bandwidthMetric() {
    return {figures::bandwidth, "Bandwidth", "GB/s"};
}

Limit arrayLimit(const Scope& scope, std::int64_t arrays) {
    Limit limit{std::numeric_limits<std::int64_t>::max()};
    for (const DeviceInfo& device : scope.devices()) {
        // An eighth is left for the driver, the screen and our own small buffers.
        const std::int64_t share = device.memoryBytes / 8 * 7 / arrays;
        if (device.maxBufferBytes <= std::min(share, limit.value)) {
            limit = {device.maxBufferBytes,
                     fmt::format("{} allows buffers of up to {}", device.name,
                                 formatBytes(device.maxBufferBytes))};
        } else if (share < limit.value) {
            limit = {share,
                     fmt::format("{} has {} of memory, and this needs {} such array{}", device.name,
                                 formatBytes(device.memoryBytes), arrays, arrays == 1 ? "" : "s")};
        }
    }
    return limit;
}

} // namespace stridescope
