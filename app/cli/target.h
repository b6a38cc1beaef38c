#pragma once

#include "app/cli/commands.h"
#include "core/execute/recorded_device.h"

namespace stridescope::cli {

/// Where a command measures, as --device and --via say.
struct Target {
    std::unique_ptr<Executor> executor;
    std::vector<int> devices;      ///< None means the executor's best.
    SharedRecordedDevice recorded; ///< Null for all others.
    bool isSimulated = false;

    bool isReal() const { return !recorded && !isSimulated; }
    /// The first of the devices. Throws InputError or DeviceError.
    DeviceInfo device() const { return chooseDevices(executor->devices(), devices).front(); }
};

std::vector<int> parseDevices(std::string_view text);

/// `device` holds numbers, the name or the file of a recorded or simulated device, or nothing. No
/// recording holds a user's own code, so for that "h100" is the simulated one. Throws InputError.
Target targetOf(const SharedCatalogue& catalogue, const std::string& device,
                const RemoteArguments& remote, bool isForOwnCode = false);

/// For a command that takes one value of each. Throws InputError.
Params valuesOfPoint(const char* command, const Parameters& parameters,
                     const Keyed<std::string>& texts);
/// With the device's own defaults. Throws InputError for values past its limits.
Params pointOn(DeviceInfo device, const Experiment& experiment, const Params& given);

} // namespace stridescope::cli
