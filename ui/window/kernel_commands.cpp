#include "ui/window/kernel_commands.h"

#include "ui/kernel/kernel_panel.h"
#include "ui/state/strings.h"
#include "ui/window/workspace.h"

#include <QActionGroup>

namespace stridescope {

void connectKernelCommands(const Actions& actions, Workspace& workspace, FileDialogs& dialogs,
                           AppState& state) {
    CodeModel& code = state.code;
    const auto saveAs = [&dialogs, &state, &code] {
        dialogs.askForKernelPath(qt(code.source().name()), [&](const QString& path) {
            if (!languageOf(path.toStdString())) {
                state.messages.show(
                    "The name of a kernel file must end in .cu for CUDA, or in .cl for OpenCL.");
            } else if (code.document()) {
                code.document()->saveAs(path.toStdString());
                code.checkNow();
            }
        });
    };
    const auto save = [&code, saveAs] {
        const std::filesystem::path path = code.document()->path();
        path.empty() ? saveAs() : code.document()->saveAs(path);
    };
    KernelPanel* panel = &workspace.kernel();
    QObject::connect(actions.saveKernel, &QAction::triggered, panel, save);
    QObject::connect(actions.saveKernelAs, &QAction::triggered, panel, saveAs);
    QObject::connect(&code, &CodeModel::saveAsWanted, panel, saveAs);
    QObject::connect(panel, &KernelPanel::saveWanted, panel, save);
    QObject::connect(panel, &KernelPanel::runWanted, &state.explore, &ExploreController::run);
    QObject::connect(panel, &KernelPanel::tracerWanted, &state.machines,
                     &MachineModel::tracerWanted);
    QObject::connect(panel, &KernelPanel::openWanted, panel, [&dialogs, &state] {
        dialogs.askToOpenKernel([&state](const QStringList& paths) { state.opener.open(paths); });
    });

    QObject::connect(&code, &CodeModel::opening, panel, [&workspace] {
        workspace.showPage(WindowPage::Code);
        workspace.showWhy();
    });
    QObject::connect(&code, &CodeModel::opened, panel, [&workspace] {
        workspace.showPage(WindowPage::Code);
        workspace.showExercise();
    });
    QObject::connect(&state.traces, &TraceModel::accessChosen, &workspace, &Workspace::showWhy);
    QObject::connect(&state.controller, &RunController::runStarted, &workspace,
                     &Workspace::showChart);

    // The usual key saves the file while it is being edited, and the run at any other time.
    const auto shareKey = [&actions, &state, panel] {
        // The kernels of a built-in experiment are saved as they are typed.
        const bool hasFile =
            state.request.experiment().listing.file.empty() && state.code.document();
        const bool isEditing = hasFile && !panel->isHidden();
        actions.saveKernel->setEnabled(hasFile);
        actions.saveKernelAs->setEnabled(hasFile);
        actions.saveKernel->setShortcut(isEditing ? QKeySequence::Save : QKeySequence::UnknownKey);
        actions.save->setShortcut(isEditing ? QKeySequence::UnknownKey : QKeySequence::Save);
    };
    QObject::connect(&state.request, &RequestModel::experimentChanged, panel, shareKey);
    QObject::connect(actions.pages->actions().at(static_cast<int>(WindowPage::Code)),
                     &QAction::toggled, panel, shareKey, Qt::QueuedConnection);
    shareKey();
}

} // namespace stridescope
