#include "core/store/device_memory.h"

#include "core/formats/json.h"
#include "core/system/files.h"
#include "core/system/system.h"

namespace stridescope {
namespace {

constexpr const char* format = "stridescope-devices";
constexpr int formatVersion = 1;

std::filesystem::path memoryPath() {
    return system::stateFolder() / "devices.json";
}

/// Nothing for a file that cannot be read, which may be a later version's and is left alone.
std::optional<Devices> remembered() {
    Devices devices;
    std::error_code ignored;
    try {
        if (std::filesystem::exists(memoryPath(), ignored)) {
            const Json json = parseJson(readFile(memoryPath()));
            checkFormat(Field(json), format, formatVersion);
            for (const Field& device : Field(json)["devices"].items()) {
                devices.push_back(deviceFrom(device));
            }
        }
    } catch (const InputError&) {
        return std::nullopt;
    }
    return devices;
}

} // namespace

void recallMeasurements(Devices& devices) {
    for (const DeviceInfo& known : remembered().value_or(Devices{})) {
        for (DeviceInfo& device : devices) {
            if (isSameModel(device, known)) {
                device.peakGbPerS = known.peakGbPerS;
                device.peakControlGbPerS = known.peakControlGbPerS;
                device.measuredCacheBytes = known.measuredCacheBytes;
            }
        }
    }
}

void rememberMeasurements(const DeviceInfo& device) {
    std::optional<Devices> devices = remembered();
    if (!devices) {
        return;
    }
    std::erase_if(*devices, [&](const DeviceInfo& known) { return isSameModel(device, known); });
    devices->push_back(device);
    std::error_code ignored;
    std::filesystem::create_directories(system::stateFolder(), ignored);
    try {
        writeFile(memoryPath(), jsonText({{"format", format},
                                          {"version", formatVersion},
                                          {"devices", jsonArray(*devices)}},
                                         true) +
                                    "\n");
    } catch (const OutputError&) {
        // The run's own record holds the measurement too.
        return;
    }
}

} // namespace stridescope
