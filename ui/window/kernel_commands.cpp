#include "ui/window/kernel_commands.h"

#include "ui/state/strings.h"
#include "ui/window/workspace_view.h"

#include <QActionGroup>

namespace stridescope {

void connectKernelCommands(const Actions& actions, WorkspaceView& view, FileDialogs& dialogs,
                           AppState& state) {
    CodeModel& code = state.own.code;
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
    const auto save = [&code, &state, saveAs] {
        if (state.program.isInFront()) {
            state.program.save();
            return;
        }
        const std::filesystem::path path = code.document()->path();
        path.empty() ? saveAs() : code.document()->saveAs(path);
    };
    QObject::connect(actions.saveKernel, &QAction::triggered, &view, save);
    QObject::connect(actions.saveKernelAs, &QAction::triggered, &view, saveAs);
    QObject::connect(&code, &CodeModel::saveAsWanted, &view, saveAs);
    QObject::connect(&view, &WorkspaceView::openKernelWanted, &view, [&dialogs, &state] {
        dialogs.askToOpenKernel([&state](const QStringList& paths) { state.opener.open(paths); });
    });

    QObject::connect(actions.openFolder, &QAction::triggered, &view, [&dialogs, &state] {
        dialogs.askToOpenFolder([&state](const QStringList& paths) { state.opener.open(paths); });
    });

    // The usual key saves the file while it is being edited, and the run at any other time.
    const auto shareKey = [&actions, &state, &view] {
        // The kernels of a built-in experiment are saved as they are typed.
        const bool hasFile = state.active().request.experiment().listing.file.empty() &&
                             state.active().code.document();
        const bool hasProgram = state.program.isInFront() && !state.lesson.isOpen();
        const bool isEditing = (hasFile || hasProgram) && view.page() == WindowPage::Code;
        actions.saveKernel->setEnabled(hasFile || hasProgram);
        actions.saveKernelAs->setEnabled(hasFile && !hasProgram);
        actions.saveKernel->setShortcut(isEditing ? QKeySequence::Save : QKeySequence::UnknownKey);
        actions.save->setShortcut(isEditing ? QKeySequence::UnknownKey : QKeySequence::Save);
    };
    QObject::connect(&state.own.request, &RequestModel::experimentChanged, &view, shareKey);
    QObject::connect(&state.program, &ProgramModel::changed, &view, shareKey);
    QObject::connect(&state.lesson, &LessonModel::moved, &view, shareKey);
    QObject::connect(actions.pages->actions().at(static_cast<int>(WindowPage::Code)),
                     &QAction::toggled, &view, shareKey, Qt::QueuedConnection);
    shareKey();
}

} // namespace stridescope
