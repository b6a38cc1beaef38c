#include "core/store/device_memory.h"

#include "core/formats/json.h"
#include "core/system/files.h"
#include "core/system/system.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

constexpr int memoryVersion = 1;

std::filesystem::path memoryPath() {
    return system::stateFolder() / "devices.json";
}

struct Memory {
    Devices devices;
    std::string problem;
    bool isFromLaterVersion = false;
};

void fields(const Field& field, Memory& memory) {
    field.format("stridescope-devices", memoryVersion);
    field("devices", memory.devices);
}

Memory remembered() {
    Memory memory;
    std::error_code ignored;
    try {
        if (std::filesystem::exists(memoryPath(), ignored)) {
            const Json json = parseJson(readFile(memoryPath()));
            const Field root(json);
            memory.isFromLaterVersion = readFrom<std::int64_t>(root["version"]) > memoryVersion;
            root.pass(memory);
        }
    } catch (const InputError& error) {
        memory.devices.clear();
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
        writeFile(memoryPath(), jsonText(toJson(memory), true) + "\n");
    } catch (const OutputError&) {
        // The run's own record holds the measurement too.
        return;
    }
}

} // namespace stridescope
