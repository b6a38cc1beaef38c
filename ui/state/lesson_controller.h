#pragma once

#include "ui/state/code_model.h"
#include "ui/state/lesson_model.h"
#include "ui/state/plot_options_model.h"
#include "ui/state/run_controller.h"
#include "ui/state/selection_model.h"

namespace stridescope {

/// Sets the window up for a lesson's step, runs it, and tells the lesson what came of that run.
/// The user's own chart and sliders are put aside meanwhile.
class LessonController : public QObject {
public:
    LessonController(SharedCatalogue catalogue, LessonModel& lesson, RequestModel& request,
                     CodeModel& code, const MachineModel& machines, RunListModel& runs,
                     SelectionModel& selection, PlotOptionsModel& plotOptions,
                     RunController& controller, MessageModel& messages);

    /// What the window shows now stays when the lesson is left.
    void keepChart() { m_ownWork.reset(); }

private:
    struct OwnWork {
        RequestModel::Snapshot request;
        RunListModel::Snapshot runs;
        PlotOptions options;
        Viewport viewport;
        bool wasEditing = false;
    };

    void putOwnWorkAside();
    void bringOwnWorkBack();
    /// With its axes filled in.
    Request stepRequest() const;
    /// A step about GPUs has the picture of one, even before it runs.
    void pictureStepsDevice();
    void enterStep();
    void runStep(SharedRecordedDevice recorded);
    void measure(const LessonStep& step, const DeviceInfo& device);
    /// From now on only the job that `start` gives can answer the step.
    void waitFor(const std::function<JobId()>& start);
    void conclude(JobId job, RunId run);

    SharedCatalogue m_catalogue;
    LessonModel& m_lesson;
    RequestModel& m_request;
    CodeModel& m_code;
    const MachineModel& m_machines;
    RunListModel& m_runs;
    SelectionModel& m_selection;
    PlotOptionsModel& m_plotOptions;
    RunController& m_controller;
    MessageModel& m_messages;
    std::optional<OwnWork> m_ownWork;
    bool m_inLesson = false;
    JobId m_job = JobId::None;
    bool m_agreed = false; ///< The user has just agreed to the step's long launch.
};

} // namespace stridescope
