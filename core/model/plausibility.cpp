#include "core/model/plausibility.h"

#include "core/model/experiment.h"

namespace stridescope {
namespace {

/// A ceiling of 0 is not known.
void flagAbove(double ceilingGbPerS, Point& point) {
    const double* figure = point.metrics.find(figures::bandwidth);
    if (figure && ceilingGbPerS > 0 && *figure > ceilingGbPerS) {
        point.addFlag(flags::implausible);
    }
}

} // namespace

void flagIfBeyondDevice(const RunStarted& start, Point& point) {
    if (start.devices.size() != 1) {
        return;
    }
    const DeviceInfo& device = start.devices.front();
    // Four times what the first cache of any CPU core or GPU compute unit gives.
    constexpr double mostBytesPerClock = 512;
    const std::int64_t clockMHz = std::max<std::int64_t>(device.clockMHz, 1000);
    flagAbove(mostBytesPerClock * static_cast<double>(device.computeUnits) *
                  static_cast<double>(clockMHz) / 1000,
              point);

    if (start.labels.comparesWithPeak && !point.has(flags::cache)) {
        // A peak that was measured on a busy machine must not condemn the figures of a quiet one.
        const double recovery =
            point.control && device.peakControlGbPerS > 0
                ? std::max(point.control->fastest() / device.peakControlGbPerS, 1.0)
                : 1;
        flagAbove(device.peakGbPerS * recovery * (device.isCpu() ? 1.5 : 1.15), point);
    }
}

void flagIfBeyondLink(double linkGbPerS, Point& point) {
    flagAbove(1.5 * linkGbPerS, point);
}

} // namespace stridescope
