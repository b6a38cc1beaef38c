#include "core/store/device_memory.h"

#include "core/formats/json.h"
#include "core/system/files.h"
#include "core/system/system.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

constexpr const char* format = "stridescope-devices";
constexpr int formatVersion = 1;

std::filesystem::path memoryPath() {
    return system::stateFolder() / "devices.json";
}

struct Memory {
    Devices devices;
    std::string problem;
    bool isFromLaterVersion = false;
};

Memory remembered() {
    Memory memory;
    std::error_code ignored;
    try {
        if (std::filesystem::exists(memoryPath(), ignored)) {
            const Json json = parseJson(readFile(memoryPath()));
            memory.isFromLaterVersion = Field(json)["version"].integer() > formatVersion;
            checkFormat(Field(json), format, formatVersion);
            for (const Field& device : Field(json)["devices"].items()) {
                memory.devices.push_back(deviceFrom(device));
            }
        }
    } catch (const InputError& error) {
        memory.problem =
            memory.isFromLaterVersion
                ? fmt::format("The measured peaks and cache sizes in {} are not used: {}.",
                              memoryPath().string(), error.what())
                : fmt::format(
                      "{} is damaged, so the peaks and cache sizes that it held are unknown. "
                      "Run the streams experiment to measure the peak again, which also repairs "
                      "the file.",
                      memoryPath().string());
    }
    return memory;
}

} // namespace

std::string recallMeasurements(Devices& devices) {
    const Memory memory = remembered();
    for (const DeviceInfo& known : memory.devices) {
        for (DeviceInfo& device : devices) {
            if (isSameModel(device, known)) {
                takeMeasurements(device, known);
            }
        }
    }
    return memory.problem;
}

void rememberMeasurements(const DeviceInfo& device) {
    Memory memory = remembered();
    if (memory.isFromLaterVersion) {
        return;
    }
    std::erase_if(memory.devices,
                  [&](const DeviceInfo& known) { return isSameModel(device, known); });
    memory.devices.push_back(device);
    try {
        makeFolder(system::stateFolder());
        writeFile(memoryPath(), jsonText({{"format", format},
                                          {"version", formatVersion},
                                          {"devices", jsonArray(memory.devices)}},
                                         true) +
                                    "\n");
    } catch (const OutputError&) {
        // The run's own record holds the measurement too.
        return;
    }
}

} // namespace stridescope
