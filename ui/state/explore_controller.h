#pragma once

#include "core/model/planner.h"
#include "ui/state/kernel_edit_model.h"
#include "ui/state/kernel_file_model.h"
#include "ui/state/run_controller.h"

namespace stridescope {

/// The main job: runs what the controls ask for, and keeps the controls true to the chart.
class ExploreController : public QObject {
    Q_OBJECT

public:
    ExploreController(RequestModel& request, KernelEditModel& edit, KernelFileModel& file,
                      const MachineModel& machines, const RunListModel& runs,
                      RunController& controller, MessageModel& messages);

    void run() { start(Purpose::Run); }
    void runIfLive();
    /// Repeats the run of the last time that the window was open, unless that went wrong.
    void resume(bool wentWrong);
    /// Whether a run has crashed or hung since one was last complete.
    bool wentWrong() const { return m_wentWrong; }
    /// Searches for the fastest launch shape, and leaves the sliders on it.
    void tune() { start(Purpose::Tune); }
    /// Measures the limit model's constants, and then runs again.
    void calibrate() { start(Purpose::Calibrate); }
    /// Sets the sliders to the selected run's values. An edited kernel in it is not taken over.
    void adoptSelected();
    /// Runs the selected run's request again, on the chosen devices.
    void repeatSelected();

Q_SIGNALS:
    /// The selected run holds code that the user should read.
    void foreignKernelShown();

private:
    enum class Purpose { Run, FollowControls, Tune, Calibrate };

    void start(Purpose purpose);
    /// Calls `begin` at once, or once the user has agreed to a long launch.
    void submit(const Plan& plan, const std::function<void()>& begin);
    bool hasOriginalOf(const Request& resolved) const;
    /// False where the selected run is of a kernel file that is not open, which it then offers.
    bool hasSourceOfSelected();
    void followSelection();
    void followTuning(JobId job, RunId run);
    void reportSilence(bool silent);
    void reportEnd(JobId job, const RunRecord& record);

    RequestModel& m_request;
    KernelEditModel& m_edit;
    KernelFileModel& m_file;
    const MachineModel& m_machines;
    const RunListModel& m_runs;
    RunController& m_controller;
    MessageModel& m_messages;
    JobId m_tuning = JobId::None;
    JobId m_calibrating = JobId::None;
    bool m_wentWrong = false;
};

} // namespace stridescope
