#include "ui/state/recording_model.h"

#include "ui/state/library.h"

namespace stridescope {

RecordingModel::RecordingModel(const RequestModel& request, const LessonModel& lesson,
                               RunListModel& runs, RunController& controller)
    : m_request(request), m_lesson(lesson), m_runs(runs), m_controller(controller) {
    connect(&request, &RequestModel::experimentChanged, this, &RecordingModel::follow);
    connect(&lesson, &LessonModel::moved, this, &RecordingModel::follow);
    follow();
}

void RecordingModel::follow() {
    const Experiment& experiment = m_request.experiment();
    const bool inLesson = m_lesson.isOpen() && m_lesson.step().request.experiment == experiment.id;
    std::vector<RunRecord> recordings =
        inLesson ? m_lesson.step().recordings : recordingsOf(experiment, m_request.catalogue());
    if (recordings != m_recordings) {
        m_recordings = std::move(recordings);
        Q_EMIT changed();
        m_runs.removeRecordings();
    }
}

bool RecordingModel::isPlotted(std::size_t recording) const {
    const Run* run = m_runs.find(m_recordings.at(recording).start);
    return run && m_runs.isPlotted(*run);
}

void RecordingModel::setPlotted(std::size_t recording, bool plotted) {
    if (const Run* listed = m_runs.find(m_recordings.at(recording).start); listed && plotted) {
        const RunId id = listed->id;
        m_runs.setTicked(id, true);
        if (!isPlotted(recording)) {
            m_runs.select(id);
        }
    } else if (listed) {
        m_runs.remove(listed->id);
    } else if (plotted) {
        m_runs.overlay(std::make_shared<RunRecord>(m_recordings[recording]), Run::Role::Recording);
    }
}

void RecordingModel::replay() {
    const auto rank = [this](const RunRecord& recording) {
        const Run* run = m_runs.find(recording.start);
        return std::pair(run && run == m_runs.selected(), run ? run->id : RunId::None);
    };
    if (canReplay()) {
        m_controller.replay(*std::ranges::max_element(m_recordings, {}, rank));
    }
}

} // namespace stridescope
