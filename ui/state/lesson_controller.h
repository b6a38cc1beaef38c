#pragma once

#include "ui/state/kernel_edit_model.h"
#include "ui/state/lesson_model.h"
#include "ui/state/plot_options_model.h"
#include "ui/state/run_controller.h"
#include "ui/state/selection_model.h"

namespace stridescope {

/// Sets the window up for a lesson's step, runs it, and tells the lesson what came of that run.
class LessonController : public QObject {
public:
    LessonController(LessonModel& lesson, RequestModel& request, KernelEditModel& edit,
                     const MachineModel& machines, RunListModel& runs, SelectionModel& selection,
                     PlotOptionsModel& plotOptions, RunController& controller,
                     MessageModel& messages);

private:
    void enterStep();
    /// False for a recorded device that lacks what the step measures.
    bool canAnswer(const LessonStep& step) const;
    void runStep();
    /// From now on only the job that `start` gives can answer the step.
    void waitFor(const std::function<JobId()>& start);
    void conclude(JobId job, RunId run);

    LessonModel& m_lesson;
    RequestModel& m_request;
    KernelEditModel& m_edit;
    const MachineModel& m_machines;
    RunListModel& m_runs;
    SelectionModel& m_selection;
    PlotOptionsModel& m_plotOptions;
    RunController& m_controller;
    MessageModel& m_messages;
    JobId m_job = JobId::None;
    bool m_agreed = false; ///< The user has just agreed to the step's long launch.
};

} // namespace stridescope
