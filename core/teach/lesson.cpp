#include "core/teach/lesson.h"

#include "core/model/errors.h"

#include <fmt/format.h>

namespace stridescope {

const DeviceInfo* deviceFor(const LessonStep& step, const DeviceInfo* chosen, const Devices& all) {
    const auto isGpu = [&](const DeviceInfo& device) {
        return device.kind == DeviceKind::Gpu && !device.isSimulator() &&
               (device.isNvidia() || !step.needsNvidia);
    };
    if (!step.needsGpu || (chosen && isGpu(*chosen))) {
        return chosen;
    }
    const auto gpu = std::ranges::find_if(all, isGpu);
    return gpu == all.end() ? nullptr : &*gpu;
}

RunRecord asStepRecording(RunRecord record) {
    record.start.recording = true;
    for (DeviceInfo& device : record.start.devices) {
        device.recordedAs.clear();
    }
    return record;
}

std::string recordingFault(const LessonStep& step, const RunRecord& record) {
    const Request& asked = step.request;
    const Request& made = record.start.request;
    if (made.experiment != asked.experiment || made.source.text() != asked.source.text()) {
        return "another kernel";
    }
    if (!asked.x.empty() && made.x != asked.x) {
        return "another x axis";
    }
    for (const auto& [key, values] : asked.values) {
        if (!made.values.contains(key) || made.values.at(key) != values) {
            return "other values of " + key;
        }
    }
    for (const auto& [key, value] : asked.settings) {
        if (!made.settings.contains(key) || made.settings.at(key) != value) {
            return "another setting of " + key;
        }
    }
    return {};
}

Request requestFor(const LessonStep& step, int chosen, const Devices& all) {
    Request request = step.request;
    request.devices = {chosen};
    for (const DeviceInfo& device : all) {
        if (device.number != chosen && std::ssize(request.devices) < step.devices) {
            request.devices.push_back(device.number);
        }
    }
    if (std::ssize(request.devices) < step.devices) {
        throw InputError(fmt::format("This step needs {} devices, and this machine has {}.",
                                     step.devices, all.size()));
    }
    return request;
}

} // namespace stridescope
