#pragma once

#include "ui/state/recording_model.h"
#include "ui/window/actions.h"

namespace stridescope {

/// A button for each recording, in the toolbar and the menu. It is pressed while that recording is
/// on the chart.
class RecordingButtons : public QObject {
public:
    RecordingButtons(const Actions& actions, RecordingModel& recordings, const RunListModel& runs);

private:
    void rebuild();
    void refresh();

    const Actions& m_actions;
    RecordingModel& m_recordings;
    QList<QAction*> m_buttons;
};

} // namespace stridescope
