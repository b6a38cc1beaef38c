#pragma once

#include "core/model/planner.h"
#include "ui/state/code_model.h"
#include "ui/state/run_controller.h"

namespace stridescope {

/// The main job: runs what the controls ask for, and keeps the controls true to the chart.
class ExploreController : public QObject {
public:
    ExploreController(RequestModel& request, CodeModel& code, MachineModel& machines,
                      RunListModel& runs, RunController& controller, MessageModel& messages);

    void run() { start(Purpose::Run); }
    void runIfLive();
    /// A simulated GPU cannot come to harm, so its curve follows code that has been found sound.
    void followEdit();
    /// Repeats the run of the last time that the window was open, unless that went wrong.
    void resume(bool wentWrong);
    /// Whether a run has crashed or hung since one was last complete.
    bool wentWrong() const { return m_wentWrong; }
    /// Searches for the fastest launch shape, and leaves the sliders on it.
    void tune() { start(Purpose::Tune); }
    /// Measures the limit model's constants, and then runs again.
    void calibrate() { start(Purpose::Calibrate); }
    /// Sets the sliders to the selected run's values. Any other code in it than the open one is
    /// only offered.
    void adoptSelected();
    /// Runs the selected run's request again, on the chosen devices.
    void repeatSelected();

private:
    enum class Purpose { Run, FollowControls, Tune, Calibrate };

    void start(Purpose purpose);
    /// Calls `begin` at once, or once the user has agreed to a long launch.
    void submit(const Plan& plan, const std::function<void()>& begin);
    bool hasOriginalOf(const Request& resolved) const;
    void followSelection();
    void followTuning(JobId job, RunId run);
    Tuning tuningOf(const RunRecord& record) const;
    /// Draws the curve again if the search that followed it found a faster configuration.
    void followSearch(const RunRecord& record);
    void reportSilence(bool silent);
    void reportEnd(JobId job, const RunRecord& record);

    RequestModel& m_request;
    CodeModel& m_code;
    MachineModel& m_machines;
    RunListModel& m_runs;
    RunController& m_controller;
    MessageModel& m_messages;
    std::string m_startedText; ///< The code of the latest job.
    Tuning m_tuningAtStart;    ///< Of the latest run.
    JobId m_tuning = JobId::None;
    JobId m_calibrating = JobId::None;
    bool m_wentWrong = false;
};

} // namespace stridescope
