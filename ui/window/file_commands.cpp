#include "ui/window/file_commands.h"

#include "core/io/journal.h"
#include "core/io/run_file.h"
#include "core/io/tables.h"
#include "core/io/wording.h"
#include "ui/chart/export.h"
#include "ui/panels/banner.h"
#include "ui/panels/results_pane.h"
#include "ui/run_shelf.h"
#include "ui/strings.h"
#include "ui/window/actions.h"
#include "ui/window/preferences.h"

#include <QAction>
#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>
#include <QMainWindow>
#include <QStatusBar>

namespace stridescope {

FileCommands::FileCommands(const Parts& parts) : QObject(&parts.window), m_parts(parts) {
    const Actions& actions = parts.actions;
    connect(actions.open, &QAction::triggered, this, &FileCommands::askToOpen);
    connect(actions.copyCommand, &QAction::triggered, this, [this] {
        const QString command = qt(commandText(*m_parts.shelf.lead()));
        QGuiApplication::clipboard()->setText(command);
        m_parts.window.statusBar()->showMessage("Copied: " + command, 8000);
    });
    connect(actions.copyPlot, &QAction::triggered, this, [this] {
        QGuiApplication::clipboard()->setImage(plotImage(m_parts.results.plot()));
        m_parts.window.statusBar()->showMessage("Copied the plot.", 8000);
    });
    connectExports();
}

void FileCommands::connectExports() {
    // Each takes its content when it is asked for, so a run that goes on cannot change it.
    const auto onText = [this](QAction* action, const QString& title, const QString& ending,
                               std::string (*text)(const RunRecord&)) {
        connect(action, &QAction::triggered, this, [this, title, ending, text] {
            askToSave(title, ending, [content = text(*m_parts.shelf.lead())](const QString& path) {
                writeFile(path.toStdString(), content);
            });
        });
    };
    const auto onPlot = [this](QAction* action, const QString& ending) {
        connect(action, &QAction::triggered, this, [this, ending] {
            askToSave(
                "Export the plot", ending,
                [spec = m_parts.results.plot()](const QString& path) { exportPlot(spec, path); });
        });
    };
    const Actions& actions = m_parts.actions;
    onText(actions.save, "Save the run", "json", runFileText);
    onText(actions.exportCsv, "Export the points", "csv", csvText);
    onPlot(actions.exportPng, "png");
    onPlot(actions.exportSvg, "svg");
    onPlot(actions.exportPdf, "pdf");
    connect(actions.screenshot, &QAction::triggered, this, [this] {
        askToSave("Save a screenshot", "png",
                  [image = m_parts.window.grab().toImage()](const QString& path) {
                      savePng(image, path);
                  });
    });
}

bool FileCommands::open(const QStringList& paths) {
    QStringList problems;
    for (const QString& path : paths) {
        try {
            m_parts.shelf.open(loadRun(path.toStdString()), QFileInfo(path).fileName());
        } catch (const std::exception& error) {
            problems << qt(error.what());
        }
    }
    if (problems.size() < paths.size()) {
        Q_EMIT opened();
    }
    if (!problems.empty()) {
        m_parts.banner.showMessage(problems.join('\n'));
    }
    return problems.empty();
}

void FileCommands::offerJournals() {
    QStringList paths;
    for (const std::filesystem::path& path : abandonedJournals()) {
        paths << QString::fromStdString(path.string());
    }
    if (paths.empty()) {
        return;
    }
    const auto recover = [this, paths] {
        for (const QString& path : paths) {
            if (open({path})) {
                QFile::remove(path);
            }
        }
    };
    const auto discard = [paths] {
        for (const QString& path : paths) {
            QFile::remove(path);
        }
    };
    m_parts.banner.showMessage(
        "An earlier run was cut off before it could be saved. Its finished points were kept.",
        {{"Open them", recover}, {"Delete them", discard}});
}

void FileCommands::askToOpen() {
    auto* dialog = new QFileDialog(&m_parts.window, "Open runs",
                                   m_parts.preferences.value("folder").toString(),
                                   "Runs (*.json *.jsonl);;All files (*)");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFiles);
    connect(dialog, &QFileDialog::filesSelected, this, [this](const QStringList& paths) {
        m_parts.preferences.set("folder", QFileInfo(paths.value(0)).absolutePath());
        open(paths);
    });
    dialog->open();
}

void FileCommands::askToSave(const QString& title, const QString& ending, const Writer& write) {
    auto* dialog =
        new QFileDialog(&m_parts.window, title, m_parts.preferences.value("folder").toString(),
                        QString("%1 (*.%2)").arg(ending.toUpper(), ending));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(ending);
    const auto lead = m_parts.shelf.lead();
    dialog->selectFile(
        QFileInfo(lead ? qt(lead->start.request.experiment) : "stridescope").fileName() + "." +
        ending);
    connect(dialog, &QFileDialog::fileSelected, this, [this, write](const QString& path) {
        try {
            write(path);
            m_parts.preferences.set("folder", QFileInfo(path).absolutePath());
            m_parts.window.statusBar()->showMessage("Wrote " + path, 8000);
        } catch (const std::exception& error) {
            m_parts.banner.showMessage(qt(error.what()));
        }
    });
    dialog->open();
}

} // namespace stridescope
