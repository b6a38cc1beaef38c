#pragma once

#include "ui/state/lesson_model.h"
#include "ui/state/workspace.h"

namespace stridescope {

/// Sets the lesson's workspace up for a step, runs it, and tells the lesson what came of that run.
class LessonController : public QObject {
public:
    /// The user's `own` workspace gets a step that they ask to explore, and the runs that they
    /// keep.
    LessonController(Services& services, LessonModel& lesson, Workspace& work, Workspace& own);

private:
    /// With its axes filled in.
    Request stepRequest() const;
    /// A step about GPUs has the picture of one, even before it runs.
    void followDevice();
    void enterStep();
    void runStep(SharedRecordedDevice recorded);
    void measure(const LessonStep& step, const DeviceInfo& device);
    /// From now on only this job can answer the step.
    void start(const Request& request, const SharedRecordedDevice& recorded = {});
    void conclude(JobId job, RunId run);

    Services& m_shared;
    LessonModel& m_lesson;
    Workspace& m_work;
    Workspace& m_own;
    bool m_wasOpen = false;
    JobId m_job = JobId::None;
    bool m_agreed = false; ///< The user has just agreed to the step's long launch.
};

} // namespace stridescope
