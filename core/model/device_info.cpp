#include "core/model/device_info.h"

#include "core/model/errors.h"
#include "core/model/strings.h"
#include "core/model/units.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

namespace stridescope {

bool isSameModel(const DeviceInfo& a, const DeviceInfo& b) {
    return a.name == b.name && a.platform == b.platform && a.driver == b.driver &&
           a.computeUnits == b.computeUnits;
}

void takeMeasurements(DeviceInfo& device, const DeviceInfo& measured) {
    device.peakGbPerS = measured.peakGbPerS;
    device.peakControlGbPerS = measured.peakControlGbPerS;
    device.measuredCacheBytes = measured.measuredCacheBytes;
    device.modelConstants = measured.modelConstants;
    device.tunings = measured.tunings;
}

std::int64_t assumedCacheReach(const DeviceInfo& device) {
    // A GPU driver's figure is no guide: an H100 reports 4 MiB and has 50 MB.
    return device.isCpu() && device.cacheBytes > 0 ? 4 * device.cacheBytes : 256 * MiB;
}

std::int64_t cacheReachBytes(const DeviceInfo& device) {
    const std::vector<std::int64_t>& levels = device.measuredCacheBytes;
    return levels.empty() ? assumedCacheReach(device)
                          : 3 * std::clamp(levels.back(), KiB, 1024 * GiB);
}

std::int64_t defaultArrayBytes(const DeviceInfo& device) {
    if (device.isCpu()) {
        return std::clamp(ceilPow2(assumedCacheReach(device)), 64 * MiB, GiB);
    }
    const bool roomy = !device.sharesHostMemory && device.memoryBytes >= 7 * GiB;
    return roomy ? GiB : 256 * MiB;
}

DeviceFacts factsOf(const DeviceInfo& device) {
    return {device.isCpu(), device.isNvidia(),
            std::clamp<std::int64_t>(device.computeUnits, 1, pow2(20)), defaultArrayBytes(device),
            device.tunings};
}

int bestDevice(const Devices& devices) {
    const auto strength = [](const DeviceInfo& device) {
        const bool gpu = device.kind == DeviceKind::Gpu;
        return std::tuple(!device.isTooOld(), !device.isSimulator(), gpu,
                          gpu && !device.sharesHostMemory,
                          gpu ? device.computeUnits * device.clockMHz : 0);
    };
    return std::ranges::max(devices, {}, strength).number;
}

Devices chooseDevices(const DeviceList& list, const std::vector<int>& numbers) {
    if (list.devices.empty()) {
        throw DeviceError(noDeviceAdvice(list));
    }
    Devices chosen;
    for (const int number : numbers.empty() ? std::vector{bestDevice(list.devices)} : numbers) {
        const auto found = std::ranges::find(list.devices, number, &DeviceInfo::number);
        if (found == list.devices.end()) {
            std::vector<std::string> names;
            for (const DeviceInfo& device : list.devices) {
                names.push_back(fmt::format("{} ({})", device.number, device.name));
            }
            throw InputError(fmt::format("There is no device {}. This machine has {}: {}.", number,
                                         list.devices.size(), joined(names, ", ")));
        }
        if (std::ranges::count(numbers, number) > 1) {
            throw InputError(fmt::format("Device {} is named twice.", number));
        }
        chosen.push_back(*found);
    }
    return chosen;
}

std::string noDeviceAdvice(const DeviceList& list) {
    std::vector<std::string> lines{
        "No OpenCL device was found. Install your GPU maker's OpenCL driver, or one for the "
        "CPU: PoCL on Linux (sudo apt install pocl-opencl-icd), or Intel's CPU Runtime for OpenCL "
        "on Windows."};
    lines.insert(lines.end(), list.problems.begin(), list.problems.end());
    return joined(lines, "\n");
}

} // namespace stridescope
