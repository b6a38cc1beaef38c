#include "ui/window/export_commands.h"

#include "core/formats/csv_export.h"
#include "core/formats/run_file.h"
#include "core/text/run_text.h"
#include "ui/chart/export.h"
#include "ui/state/strings.h"
#include "ui/why/why_panel.h"
#include "ui/window/workspace_view.h"

#include <QAction>
#include <QClipboard>
#include <QFileInfo>
#include <QGuiApplication>

namespace stridescope {

ExportCommands::ExportCommands(const Actions& actions, FileDialogs& dialogs, AppState& state)
    : m_dialogs(dialogs), m_state(state) {
    const auto onText = [this](QAction* action, const QString& title, const QString& ending,
                               std::string (*text)(const RunRecord&)) {
        connect(action, &QAction::triggered, this, [this, title, ending, text] {
            m_dialogs.askToSaveText(title, fileName(), ending,
                                    [text, record = selected()] { return text(*record); });
        });
    };
    onText(actions.save, "Save the run", "json", runFileText);
    onText(actions.exportCsv, "Export the points", "csv", csvText);
    connect(actions.copyCommand, &QAction::triggered, this, &ExportCommands::copyCommand);
}

void ExportCommands::connectPictures(const Actions& actions, QWidget& window,
                                     const WorkspaceView& view) {
    const auto save = [this](const QString& endings, const std::vector<Page>& pages) {
        m_dialogs.askToSave(
            "Export the picture", "addresses", endings,
            [pages](const QString& path, const Task& task) { exportPages(pages, path, task); });
    };
    connect(actions.exportPicture, &QAction::triggered, this,
            [save, &view] { save("png svg pdf", {view.why().pages().at(view.why().request())}); });
    connect(actions.exportAccesses, &QAction::triggered, this,
            [save, &view] { save("pdf png svg", view.why().pages()); });
    connect(actions.screenshot, &QAction::triggered, this, [this, &window] {
        m_dialogs.askToSave("Save a screenshot", fileName(), "png",
                            [image = window.grab().toImage()](const QString& path, const Task&) {
                                savePng(image, path);
                            });
    });
}

QString ExportCommands::fileName() const {
    return selected() ? qt(selected()->start.request.experiment) : "stridescope";
}

void ExportCommands::copyCommand() {
    const SharedRecord record = selected();
    // The route is the user's own, and only where it leads to the machine that this run names.
    const DeviceInfo* device = m_state.machines.currentDevice();
    const bool there = device && !record->start.devices.empty() &&
                       record->start.devices.front().host == device->host;
    const Route route =
        there ? m_state.machines.routeOf(m_state.machines.currentMachine()) : Route{};
    const QString command =
        qt(commandText(*record, route.via,
                       route.program == defaultProgram || route.copiesProgram ? ""
                                                                              : route.program)) +
        (route.copiesProgram ? " --copy-program" : "");
    QGuiApplication::clipboard()->setText(command);
    m_state.messages.confirm("Copied: " + command);

    if (!record->start.request.source.empty()) {
        const Request& request = record->start.request;
        const QFileInfo file(qt(request.source.name()));
        const auto save = [this, record, file] {
            m_dialogs.askToSaveText("Save the kernel", file.completeBaseName(), file.suffix(),
                                    [record] { return record->start.request.source.text(); });
        };
        m_state.messages.show(QString("The copied command reads the %1 from %2.")
                                  .arg(request.source.noun(), file.fileName()),
                              {{"Save it…", save}});
    }
}

} // namespace stridescope
