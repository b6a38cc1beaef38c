#include "core/program/simulated_gpu.h"

#include "core/formats/json.h"
#include "core/model/strings.h"
#include "resources/recordings/embedded.h"

namespace stridescope {

DeviceInfo simulatedGpu(const std::string& name) {
    const std::string id = name.empty() ? "h100" : replaced(lowerCase(name), "sim:", "");
    // The calibration is a small part of a recording, and describes its device.
    const std::string_view text = embeddedRecording(id + "/calibrate");
    DeviceInfo device =
        text.empty() ? DeviceInfo() : readFrom<DeviceInfo>(Field(parseJson(text)["device"]));
    if (device.kind != DeviceKind::Gpu) {
        throw InputError("There is no simulated GPU " + inQuotes(name) + ". Give h100 or h200.");
    }
    return device;
}

} // namespace stridescope
