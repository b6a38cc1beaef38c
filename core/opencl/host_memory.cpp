#include "core/opencl/host_memory.h"

#include "core/model/errors.h"
#include "core/model/units.h"
#include "core/system/resources.h"

#include <fmt/format.h>

namespace stridescope {

std::optional<std::int64_t> hostRoomBytes() {
    const std::optional<std::int64_t> available = system::availableMemoryBytes();
    return available ? std::optional(std::max(*available - 512 * MiB, *available / 4))
                     : std::nullopt;
}

void demandHostMemory(std::int64_t bytes) {
    // Less than the reserve, of which the driver has taken its part by now.
    constexpr std::int64_t spareBytes = 96 * MiB;
    const std::optional<std::int64_t> available =
        bytes >= 16 * MiB ? system::availableMemoryBytes() : std::nullopt;
    if (available && bytes + spareBytes > *available) {
        throw Unsupported(
            fmt::format("This point needs another {} of the computer's memory, and too little is "
                        "free ({}). Choose a smaller size, or close other programs.",
                        formatBytes(bytes), formatBytes(*available)));
    }
}

} // namespace stridescope
