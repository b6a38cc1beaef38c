#pragma once

#include "ui/state/machine_model.h"
#include "ui/state/run_list_model.h"
#include "ui/window/actions.h"
#include "ui/window/file_dialogs.h"

namespace stridescope {

class WhyPanel;

/// Saves, exports and copies what the window shows, apart from the plot. Each command takes its
/// content when it is given, so a run that goes on cannot change it.
class ExportCommands : public QObject {
public:
    ExportCommands(const Actions& actions, FileDialogs& dialogs, const RunListModel& runs,
                   const MachineModel& machines, MessageModel& messages);

    void connectPictures(const Actions& actions, QWidget& window, const WhyPanel& why);

private:
    QString fileName() const;
    void copyCommand();

    FileDialogs& m_dialogs;
    const RunListModel& m_runs;
    const MachineModel& m_machines;
    MessageModel& m_messages;
};

} // namespace stridescope
