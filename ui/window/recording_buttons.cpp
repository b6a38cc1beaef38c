#include "ui/window/recording_buttons.h"

#include "core/text/run_text.h"
#include "ui/state/library.h"
#include "ui/state/strings.h"
#include "ui/widgets/controls.h"

#include <QAction>
#include <QMenu>
#include <QToolBar>

namespace stridescope {

RecordingButtons::RecordingButtons(const Actions& actions, RecordingModel& recordings,
                                   const RunListModel& runs)
    : m_actions(actions), m_recordings(recordings) {
    connect(&recordings, &RecordingModel::changed, this, &RecordingButtons::rebuild);
    connect(&runs, &RunListModel::changed, this, &RecordingButtons::refresh);
    rebuild();
}

void RecordingButtons::rebuild() {
    // Later, because a click on one of them may be what brought us here.
    for (QAction* old : std::exchange(m_buttons, {})) {
        old->setObjectName({});
        old->setVisible(false);
        old->deleteLater();
    }
    for (const RunRecord& recording : m_recordings.recordings()) {
        auto* button = new QAction(withoutMnemonic(shortName(recording)), m_actions.toolBar);
        button->setObjectName("recording-" + shortName(recording));
        button->setToolTip(escaped("Overlay the recording of " + recording.deviceNames() +
                                   ", made on " + dateText(recording)));
        button->setCheckable(true);
        connect(button, &QAction::triggered, this, [this, place = m_buttons.size()](bool wanted) {
            m_recordings.setPlotted(place, wanted);
        });
        m_buttons << button;
    }
    m_actions.toolBar->insertActions(m_actions.replay, m_buttons);
    m_actions.recordings->insertActions(m_actions.replay, m_buttons);
    refresh();
}

void RecordingButtons::refresh() {
    for (qsizetype i = 0; i < m_buttons.size(); ++i) {
        m_buttons[i]->setChecked(m_recordings.isPlotted(i));
    }
}

} // namespace stridescope
