#pragma once

#include "ui/state/app_state.h"
#include "ui/window/actions.h"
#include "ui/window/file_dialogs.h"

namespace stridescope {

class WorkspaceView;

/// Saves, exports and copies what the window shows, apart from the plot. Each command takes its
/// content when it is given, so a run that goes on cannot change it.
class ExportCommands : public QObject {
public:
    ExportCommands(const Actions& actions, FileDialogs& dialogs, AppState& state);

    void connectPictures(const Actions& actions, QWidget& window, const WorkspaceView& view);

private:
    SharedRecord selected() const { return m_state.active().runs.selectedRecord(); }
    QString fileName() const;
    void copyCommand();

    FileDialogs& m_dialogs;
    AppState& m_state;
};

} // namespace stridescope
