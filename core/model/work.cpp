#include "core/model/work.h"

#include "core/model/units.h"

namespace stridescope {
namespace {

/// A core takes whole work-groups, and does one thing after another.
double cpuSeconds(const Work& work, const DeviceInfo& device) {
    const std::int64_t groups = ceilDiv(work.items, work.groupSize);
    const std::int64_t available =
        device.availableCores > 0 ? device.availableCores : device.computeUnits;
    const double cores = amount(std::clamp<std::int64_t>(std::min(groups, available), 1, 1024));
    const double nanoseconds = work.scattered * 16 + work.steps * 0.4 + amount(groups) * 10;
    const double memoryRate = std::min(cores * 12e9, std::max(device.peakGbPerS * 1e9, 40e9));
    return std::max(work.bytes / memoryRate, nanoseconds * 1e-9 / cores) + work.atomics * 12e-9;
}

/// Everything overlaps, so the slowest resource decides.
double gpuSeconds(const Work& work, const DeviceInfo& device) {
    const double units = amount(std::max<std::int64_t>(device.computeUnits, 1));
    const double typicalRate = device.sharesHostMemory ? 40e9 : units * 15e9;
    const double memoryRate = device.peakGbPerS > 0 ? device.peakGbPerS * 1e9 : typicalRate;
    const std::int64_t groups = ceilDiv(work.items, work.groupSize);
    // A group smaller than a SIMD group leaves lanes idle.
    const double lanes =
        std::min(units, amount(groups)) *
        amount(std::min<std::int64_t>(4 * work.groupSize, device.sharesHostMemory ? 32 : 128));
    const double clock = amount(std::max<std::int64_t>(device.clockMHz, 1000)) * 1e6;
    const double inFlight = std::min(
        amount(work.items), units * amount(std::min<std::int64_t>(32 * work.groupSize, 2048)));
    return std::max({(work.bytes + work.scattered * 32) / memoryRate, work.steps / lanes / clock,
                     (work.waits * 300e-9 + work.steps * 2 / clock) / inFlight,
                     work.atomics * 0.7e-9, amount(groups) * 80e-9 / units});
}

} // namespace

double estimatedSeconds(const Work& work, const DeviceInfo& device) {
    const double copying = work.copiedBytes / (device.sharesHostMemory ? 8e9 : 10e9);
    return copying + (device.isCpu() ? cpuSeconds(work, device) : gpuSeconds(work, device));
}

} // namespace stridescope
