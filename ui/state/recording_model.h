#pragma once

#include "ui/state/lesson_model.h"
#include "ui/state/request_model.h"
#include "ui/state/run_controller.h"

namespace stridescope {

/// The recordings of the chosen experiment, or of the lesson's step.
class RecordingModel : public QObject {
    Q_OBJECT

public:
    RecordingModel(const RequestModel& request, const LessonModel& lesson, RunListModel& runs,
                   RunController& controller);

    const std::vector<RunRecord>& recordings() const { return m_recordings; }
    bool isPlotted(std::size_t recording) const;
    void setPlotted(std::size_t recording, bool plotted);

    bool canReplay() const { return !m_recordings.empty() && !m_controller.isMeasuring(); }
    /// Replays the selected recording, or else the last that was overlaid, or else the first.
    void replay();

Q_SIGNALS:
    /// There are other recordings.
    void changed();

private:
    void follow();

    const RequestModel& m_request;
    const LessonModel& m_lesson;
    RunListModel& m_runs;
    RunController& m_controller;
    std::vector<RunRecord> m_recordings;
};

} // namespace stridescope
