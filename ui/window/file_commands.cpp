#include "ui/window/file_commands.h"

#include "core/formats/csv_export.h"
#include "core/formats/run_file.h"
#include "core/store/history.h"
#include "core/store/journal.h"
#include "core/teach/lesson_file.h"
#include "core/text/run_text.h"
#include "core/text/tables.h"
#include "ui/catalogue.h"
#include "ui/chart/export.h"
#include "ui/machines/device_list.h"
#include "ui/report/report_dialog.h"
#include "ui/results/results_pane.h"
#include "ui/runs/compare_dialog.h"
#include "ui/state/strings.h"
#include "ui/status/banner.h"
#include "ui/status/status_line.h"
#include "ui/why/why_panel.h"
#include "ui/window/side_panel.h"

#include <QAction>
#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>
#include <QMainWindow>
#include <QStatusBar>

namespace stridescope {

FileCommands::FileCommands(Parts& parts) : QObject(&parts.window), m_parts(parts) {
    const Actions& actions = parts.actions;
    connect(actions.open, &QAction::triggered, this, &FileCommands::askToOpen);
    connect(actions.report, &QAction::triggered, this, &FileCommands::askForReport);
    connect(actions.copyCommand, &QAction::triggered, this, &FileCommands::copyCommand);
    connect(actions.copyPlot, &QAction::triggered, this, [this] {
        QGuiApplication::clipboard()->setImage(pageImage(plotPage(m_parts.results->plot())));
        m_parts.status->showMessage("Copied the plot.", 8000);
    });
    connect(actions.compare, &QAction::triggered, this, [this] {
        auto* dialog = new CompareDialog(m_parts.side->runs().choices(), &m_parts.window);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->show();
    });
    connectExports();
}

void FileCommands::copyCommand() {
    const RunRecord& lead = *m_parts.shelf.lead();
    // The route is the user's own, and only where it leads to the machine that this run names.
    const DeviceInfo* device = m_parts.devices->currentDevice();
    const bool there =
        device && !lead.start.devices.empty() && lead.start.devices.front().host == device->host;
    const Route route =
        there ? m_parts.controller.routeOf(m_parts.devices->currentMachine()) : Route{};
    const QString command =
        qt(commandText(lead, route.via, route.program == usualProgram ? "" : route.program));
    QGuiApplication::clipboard()->setText(command);
    m_parts.status->showMessage("Copied: " + command, 8000);
    if (!lead.start.request.source.empty()) {
        const auto save = [this, source = lead.start.request.source] {
            askToSave("Save the edited kernel", "edited", "cl",
                      [source](const QString& path) { writeFile(path.toStdString(), source); });
        };
        m_parts.banner->showMessage("The copied command reads the edited kernel from edited.cl.",
                                    {{"Save it…", save}});
    }
}

void FileCommands::askForReport() {
    auto* dialog = new ReportDialog(m_parts.side->runs().choices(), &m_parts.window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [this, dialog] {
        try {
            askToSave(
                "Save the lab report", "report", "pdf",
                [report = dialog->report()](const QString& path) { writeReport(report, path); });
        } catch (const InputError& error) {
            m_parts.banner->showMessage(qt(error.what()));
        }
    });
    dialog->open();
}

void FileCommands::connectExports() {
    // Each takes its content when it is asked for, so a run that goes on cannot change it.
    const auto onText = [this](QAction* action, const QString& title, const QString& ending,
                               std::string (*text)(const RunRecord&)) {
        connect(action, &QAction::triggered, this, [this, title, ending, text] {
            askToSave(title, {}, ending,
                      [content = text(*m_parts.shelf.lead())](const QString& path) {
                          writeFile(path.toStdString(), content);
                      });
        });
    };
    const auto onPlot = [this](QAction* action, const QString& ending) {
        connect(action, &QAction::triggered, this, [this, ending] {
            askToSave("Export the plot", {}, ending,
                      [page = plotPage(m_parts.results->plot())](const QString& path) {
                          exportPage(page, path);
                      });
        });
    };
    const Actions& actions = m_parts.actions;
    onText(actions.save, "Save the run", "json", runFileText);
    onText(actions.exportCsv, "Export the points", "csv", csvText);
    onPlot(actions.exportPng, "png");
    onPlot(actions.exportSvg, "svg");
    onPlot(actions.exportPdf, "pdf");
    connect(actions.exportPicture, &QAction::triggered, this, [this] {
        askToSave(
            "Export the picture", "addresses", "png svg pdf",
            [page = m_parts.side->why().page()](const QString& path) { exportPage(page, path); });
    });
    connect(actions.screenshot, &QAction::triggered, this, [this] {
        askToSave("Save a screenshot", {}, "png",
                  [image = m_parts.window.grab().toImage()](const QString& path) {
                      savePng(image, path);
                  });
    });
}

void FileCommands::open(const QStringList& paths) {
    QStringList problems;
    bool anyRun = false;
    for (const QString& path : paths) {
        try {
            if (isLessonFile(path.toStdString())) {
                m_parts.walk.open(loadLesson(path.toStdString(), *windowCatalogue()));
                continue;
            }
            for (RunRecord& record : loadRuns(path.toStdString(), *windowCatalogue())) {
                const QString name = QFileInfo(path).fileName() +
                                     (record.name.empty() ? "" : ", " + qt(record.name));
                m_parts.shelf.open(std::move(record), name);
                anyRun = true;
            }
        } catch (const std::exception& error) {
            problems << qt(error.what());
        }
    }
    if (anyRun && m_parts.shelf.lead()) {
        Q_EMIT opened();
    }
    if (!problems.empty()) {
        m_parts.banner->showMessage(problems.join('\n'));
    }
}

void FileCommands::recover(const QStringList& journals) {
    open(journals);
    for (const QString& path : journals) {
        try {
            // A journal goes only once its points are safe elsewhere.
            addToHistory(loadRun(path.toStdString(), *windowCatalogue()));
            QFile::remove(path);
        } catch (const std::runtime_error& error) {
            m_parts.banner->showMessage(qt(error.what()));
        }
    }
}

void FileCommands::offerJournals() {
    QStringList paths;
    for (const std::filesystem::path& path : abandonedJournals()) {
        paths << QString::fromStdString(path.string());
    }
    if (paths.empty()) {
        return;
    }
    const auto discard = [paths] {
        for (const QString& path : paths) {
            QFile::remove(path);
        }
    };
    m_parts.banner->showMessage(
        "An earlier run was cut off before it could be saved. Its finished points were kept.",
        {{"Open them", [this, paths] { recover(paths); }}, {"Delete them", discard}});
}

void FileCommands::askToOpen() {
    auto* dialog = new QFileDialog(
        &m_parts.window, "Open runs or a lesson", m_parts.preferences.value("folder").toString(),
        "Runs and lessons (*.json *.jsonl *.csv *.tsv *.txt);;All files (*)");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFiles);
    connect(dialog, &QFileDialog::filesSelected, this, [this](const QStringList& paths) {
        m_parts.preferences.setValue("folder", QFileInfo(paths.value(0)).absolutePath());
        open(paths);
    });
    dialog->open();
}

void FileCommands::askToSave(const QString& title, const QString& name, const QString& endings,
                             const Writer& write) {
    const QString ending = endings.section(' ', 0, 0);
    auto* dialog = new QFileDialog(
        &m_parts.window, title, m_parts.preferences.value("folder").toString(),
        QString("%1 (*.%2)")
            .arg(endings.toUpper().replace(' ', ", "), QString(endings).replace(' ', " *.")));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(ending);
    const auto lead = m_parts.shelf.lead();
    dialog->selectFile(QFileInfo(!name.isEmpty() ? name
                                 : lead          ? qt(lead->start.request.experiment)
                                                 : "stridescope")
                           .fileName() +
                       "." + ending);
    connect(dialog, &QFileDialog::fileSelected, this, [this, write](const QString& path) {
        try {
            write(path);
            m_parts.preferences.setValue("folder", QFileInfo(path).absolutePath());
            m_parts.status->showMessage("Wrote " + path, 8000);
        } catch (const std::exception& error) {
            m_parts.banner->showMessage(qt(error.what()));
        }
    });
    dialog->open();
}

} // namespace stridescope
