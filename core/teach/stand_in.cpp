#include "core/teach/stand_in.h"

#include "core/execute/recorded_executor.h"
#include "core/teach/judge.h"

namespace stridescope {
namespace {

SharedRecordedDevice firstRecording(const LessonStep& step,
                                    const std::function<bool(const RunRecord&)>& suits) {
    const RunRecord* first = nullptr;
    for (const RunRecord& record : step.recordings) {
        const auto order = [](const RunRecord& each) {
            return std::pair(isFromCpu(each), each.deviceNames());
        };
        first = suits(record) && (!first || order(record) < order(*first)) ? &record : first;
    }
    return first ? std::make_shared<RecordedDevice>(*first) : nullptr;
}

bool canAnswer(const SharedRecordedDevice& device, const LessonStep& step,
               const SharedCatalogue& catalogue) {
    try {
        const RunRecord record = runOn(device, step, catalogue);
        return record.count(Status::Ok) == std::ssize(record.points) &&
               recordingFault(step, record).empty();
    } catch (const InputError&) {
        return false;
    }
}

} // namespace

SharedRecordedDevice recordingOn(const LessonStep& step, const DeviceInfo& device) {
    return firstRecording(step, [&](const RunRecord& record) {
        return !record.start.devices.empty() && record.start.devices.front().name == device.name;
    });
}

SharedRecordedDevice recordingWithEffect(const LessonStep& step) {
    return firstRecording(step,
                          [&](const RunRecord& record) { return judge(step, record).showsEffect; });
}

SharedRecordedDevice bestRecording(const LessonStep& step) {
    const SharedRecordedDevice withEffect = recordingWithEffect(step);
    return withEffect ? withEffect : firstRecording(step, [](const RunRecord&) { return true; });
}

SharedRecordedDevice recordedGpuFor(const LessonStep& step, const SharedCatalogue& catalogue) {
    if (SharedRecordedDevice own = firstRecording(step, std::not_fn(isFromCpu))) {
        return own;
    }
    const SharedRecordedDevice gpu = recordedDeviceNamed(catalogue, builtInRecordingIds.front());
    return canAnswer(gpu, step, catalogue) ? gpu : nullptr;
}

SharedRecordedDevice standInFor(const LessonStep& step, const SharedRecordedDevice& chosen,
                                const SharedCatalogue& catalogue) {
    if (SharedRecordedDevice own = chosen ? recordingOn(step, chosen->info()) : nullptr) {
        return own;
    }
    if (chosen && (step.recordings.empty() || canAnswer(chosen, step, catalogue))) {
        return step.holdsCode() ? nullptr : chosen;
    }
    return step.needsGpu || step.recordings.empty() ? recordedGpuFor(step, catalogue)
                                                    : bestRecording(step);
}

Request requestOn(const RecordedDevice& device, const LessonStep& step) {
    return device.onlyRun() ? step.request
                            : requestFor(step, device.info().number, {device.info()});
}

RunRecord runOn(const SharedRecordedDevice& device, const LessonStep& step,
                const SharedCatalogue& catalogue) {
    RunRecord record;
    makeRecordedExecutor(catalogue, device)
        ->run(requestOn(*device, step), [&](const Event& event) { record.apply(event); }, {});
    return record;
}

} // namespace stridescope
