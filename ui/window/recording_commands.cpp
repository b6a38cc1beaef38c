#include "ui/window/recording_commands.h"

#include "core/text/run_text.h"
#include "ui/forms/experiment_form.h"
#include "ui/state/library.h"
#include "ui/state/strings.h"
#include "ui/widgets/controls.h"

#include <QAction>
#include <QMainWindow>
#include <QMenu>
#include <QToolBar>

namespace stridescope {

RecordingCommands::RecordingCommands(Parts& parts) : QObject(&parts.window), m_parts(parts) {
    connect(&m_timer, &QTimer::timeout, this, [this] { advance(m_pointsPerTick); });
    connect(parts.actions.replay, &QAction::triggered, this, [this] { replay(); });
    connect(parts.actions.stop, &QAction::triggered, this,
            [this] { advance(std::numeric_limits<std::size_t>::max()); });
}

void RecordingCommands::follow() {
    const Experiment& experiment = m_parts.form->experiment();
    const bool inLesson =
        m_parts.walk.isOpen() && m_parts.walk.step().request.experiment == experiment.id;
    std::vector<RunRecord> recordings =
        inLesson ? m_parts.walk.step().recordings : recordingsOf(experiment);
    if (recordings == m_recordings) {
        return;
    }
    m_recordings = std::move(recordings);
    qDeleteAll(std::exchange(m_buttons, {}));
    m_parts.shelf.removeRecordings();
    for (const RunRecord& recording : m_recordings) {
        auto* button = new QAction(withoutMnemonic(shortName(recording)), this);
        button->setObjectName("recording-" + shortName(recording));
        button->setToolTip(escaped("Overlay the recording of " + recording.deviceNames() +
                                   ", made on " + dateText(recording)));
        button->setCheckable(true);
        connect(button, &QAction::triggered, this, [this, &recording](bool wanted) {
            if (wanted) {
                m_parts.shelf.open(recording, RunShelf::recordingName, true);
            } else {
                m_parts.shelf.remove(m_parts.shelf.rowOf(recording.start));
            }
        });
        m_buttons << button;
    }
    m_parts.actions.toolBar->insertActions(m_parts.actions.replay, m_buttons);
    m_parts.actions.recordings->insertActions(m_parts.actions.replay, m_buttons);
    showState();
}

void RecordingCommands::showState() {
    for (qsizetype i = 0; i < m_buttons.size(); ++i) {
        m_buttons[i]->setChecked(m_parts.shelf.rowOf(m_recordings[i].start) >= 0);
    }
    m_parts.actions.replay->setEnabled(!m_recordings.empty() && !m_parts.controller.busy());
}

void RecordingCommands::replay() {
    // The selected one, or else the last that is overlaid, or else the first.
    const auto rank = [this](const RunRecord& recording) {
        const int row = m_parts.shelf.rowOf(recording.start);
        return std::pair(row >= 0 && row == m_parts.shelf.leadRow(), row);
    };
    if (!m_recordings.empty()) {
        replay(*std::ranges::max_element(m_recordings, {}, rank));
    }
}

void RecordingCommands::replay(const RunRecord& recording) {
    // About two seconds in all, and never so slow that a short run drags.
    constexpr std::size_t mostTicks = 25;
    const std::size_t points = std::max<std::size_t>(recording.points.size(), 1);
    m_pointsPerTick = (points + mostTicks - 1) / mostTicks;
    m_timer.start(std::min(250, static_cast<int>(2000 * m_pointsPerTick / points)));
    m_parts.shelf.beginReplay(recording);
    m_replaying = m_parts.shelf.lead();
    Q_EMIT replayingChanged();
}

void RecordingCommands::advance(std::size_t points) {
    if (isReplaying() && !m_parts.shelf.advanceReplay(points)) {
        m_timer.stop();
        if (const auto record = std::exchange(m_replaying, nullptr); record->end.complete) {
            Q_EMIT replayed(record);
        }
        Q_EMIT replayingChanged();
    }
}

} // namespace stridescope
