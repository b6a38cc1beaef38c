#include "app/cli/target.h"

#include "core/execute/child_executor.h"
#include "core/execute/recorded_executor.h"
#include "core/execute/simulated_executor.h"
#include "core/explain/simulated_gpus.h"
#include "core/model/planner.h"
#include "core/model/strings.h"

#include <fmt/format.h>

namespace stridescope::cli {
namespace {

Route routeOf(const RemoteArguments& arguments) {
    if (arguments.via && trimmed(*arguments.via).empty()) {
        throw InputError("--via needs a command, such as \"ssh gpu-node\".");
    }
    return {.via = arguments.via.value_or(""),
            .program = arguments.program,
            .onMessage = [](const std::string& text) { printAside(text + "\n"); },
            .copiesProgram = arguments.copiesProgram};
}

} // namespace

std::vector<int> parseDevices(std::string_view text) {
    const Parameter device{.key = "device", .kind = Kind::Integer, .min = 1, .max = 1'000'000};
    std::vector<int> numbers;
    for (const Value& value : text.empty() ? Values{} : parseValues(device, text)) {
        numbers.push_back(static_cast<int>(std::get<std::int64_t>(value)));
    }
    return numbers;
}

Target targetOf(const SharedCatalogue& catalogue, const std::string& device,
                const RemoteArguments& remote, bool isForOwnCode) {
    if (device.find_first_not_of("0123456789,.^+- ") == std::string::npos) {
        return {makeExecutor(catalogue, routeOf(remote)), parseDevices(device)};
    }
    const bool isSimulated =
        lowerCase(device).starts_with(simulatedPrefix) ||
        (isBuiltInSimulatedGpu(device) && (isForOwnCode || !isBuiltInRecording(device)));
    if (remote.via) {
        throw InputError(std::string(isSimulated ? "A simulated" : "A recorded") +
                         " device is on this computer, so it cannot be used with --via.");
    }
    if (isSimulated) {
        return {makeSimulatedExecutor(catalogue, simulatedGpu(device)), {1}, nullptr, true};
    }
    const SharedRecordedDevice recorded = recordedDeviceNamed(catalogue, device);
    return {makeRecordedExecutor(catalogue, recorded), {1}, recorded};
}

Params valuesOfPoint(const char* command, const Parameters& parameters,
                     const Keyed<std::string>& texts) {
    Params values;
    for (const auto& [key, text] : texts) {
        const Values given = parseValues(*findParameter(parameters, key), text);
        if (given.size() > 1) {
            throw InputError(fmt::format("{} is about one point, so --{} takes one value, and "
                                         "{} gives {}. To sweep it, use run.",
                                         command, key, inQuotes(text), given.size()));
        }
        values.set(key, given.at(0));
    }
    return values;
}

Params pointOn(DeviceInfo device, const Experiment& experiment, const Params& given) {
    // OpenCL allows less than CUDA does, and the simulator knows the limit of each.
    device.localBytes = experiment.file ? INT64_MAX : device.localBytes;
    const Devices devices{device};
    const Scope scope(experiment.parameters, devices, given);
    if (const std::string problem = pointProblem(experiment, scope); !problem.empty()) {
        throw InputError(problem);
    }
    return scope.all();
}

} // namespace stridescope::cli
