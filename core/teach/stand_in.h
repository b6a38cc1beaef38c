#pragma once

#include "core/execute/recorded_device.h"
#include "core/teach/lesson.h"

// The recorded devices on which a lesson's step can run. Each function gives null where there is
// none.

namespace stridescope {

/// The step's own recording of this model of device.
SharedRecordedDevice recordingOn(const LessonStep& step, const DeviceInfo& device);
/// The step's own recording that shows its effect. A GPU's is preferred.
SharedRecordedDevice recordingWithEffect(const LessonStep& step);
/// That one, or else any of its own.
SharedRecordedDevice bestRecording(const LessonStep& step);
/// The step's own recording of a GPU, or else the recorded H100 if that can answer it.
SharedRecordedDevice recordedGpuFor(const LessonStep& step, const SharedCatalogue& catalogue);
/// Takes the place of `chosen`, which is null unless the user has chosen a recorded device that
/// suits the step. It is that device itself if nothing serves better.
SharedRecordedDevice standInFor(const LessonStep& step, const SharedRecordedDevice& chosen,
                                const SharedCatalogue& catalogue);

Request requestOn(const RecordedDevice& device, const LessonStep& step);
/// Throws InputError.
RunRecord runOn(const SharedRecordedDevice& device, const LessonStep& step,
                const SharedCatalogue& catalogue);

} // namespace stridescope
