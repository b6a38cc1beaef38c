#include "ui/window/figure_commands.h"

#include "core/formats/figure_file.h"
#include "core/system/files.h"
#include "ui/chart/figure_pages.h"
#include "ui/figure/figure_dialog.h"
#include "ui/state/strings.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>

namespace stridescope {

FigureCommands::FigureCommands(const Actions& actions, QWidget& window, FileDialogs& dialogs,
                               AppState& state, SharedCatalogue catalogue)
    : m_window(window), m_dialogs(dialogs), m_state(state), m_catalogue(std::move(catalogue)) {
    const auto onExport = [this](const QAction* action, const QString& ending) {
        connect(action, &QAction::triggered, this,
                [this, ending] { save(shownFigure(), ending, false, nullptr); });
    };
    onExport(actions.exportPng, "png");
    onExport(actions.exportSvg, "svg");
    onExport(actions.exportPdf, "pdf");
    connect(actions.copyPlot, &QAction::triggered, this, [this] { copy(shownFigure()); });
    connect(actions.editFigure, &QAction::triggered, this, [this] {
        Figure figure = shownFigure();
        figure.settings.look = m_lastLook;
        edit(figure);
    });
    connect(&state.opener, &FileOpener::figureOpened, this, &FigureCommands::edit);
}

Figure FigureCommands::shownFigure() const {
    return chartFigure(m_state.runs, m_state.plotOptions);
}

void FigureCommands::edit(const Figure& figure) {
    auto* dialog = new FigureDialog(figure, m_catalogue, m_state.tasks, &m_window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &FigureDialog::saveWanted, this, [this, dialog] {
        m_lastLook = dialog->figure().settings.look;
        save(dialog->figure(), dialog->ending(), dialog->savesSettings(), dialog);
    });
    connect(dialog, &FigureDialog::copyWanted, this, [this, dialog] {
        m_lastLook = dialog->figure().settings.look;
        copy(dialog->figure());
    });
    // The editor covers the places where the window says how a save has ended.
    connect(&m_state.messages, &MessageModel::confirmed, dialog,
            [dialog](const QString& text) { dialog->showStatus(text); });
    connect(&m_state.tasks, &TaskModel::failed, dialog,
            [dialog](const QString& reason) { dialog->showStatus(reason, true); });
    dialog->show();
}

void FigureCommands::save(const Figure& figure, const QString& ending, bool withSettings,
                          QWidget* parent) {
    m_dialogs.askToSave(
        "Save the figure", qt(figure.runs.front().record->start.request.experiment), ending,
        [figure, withSettings, catalogue = m_catalogue](const QString& path, const Task& task) {
            const std::string settings = withSettings ? figureFileText(figure) : "";
            exportFigure(figure, catalogue, path, task);
            if (withSettings) {
                writeFile(path.toStdString() + ".figure.json", settings);
            }
        },
        parent);
}

void FigureCommands::copy(Figure figure) {
    figure.settings.buildsUp = false;
    m_state.tasks.start("Copying the plot…", this,
                        [this, figure, catalogue = m_catalogue](const Task& task) {
                            const std::vector<Page> pages =
                                figurePages(figurePlot(figure, catalogue), figure.settings, task);
                            return [this, image = pageImage(pages.back())] {
                                QGuiApplication::clipboard()->setImage(image);
                                m_state.messages.confirm("Copied the plot.");
                            };
                        });
}

} // namespace stridescope
