#pragma once

#include "core/experiments/built_in.h"
#include "ui/state/app_state.h"
#include "ui/window/export_commands.h"
#include "ui/window/figure_commands.h"

#include <QMainWindow>

class QSplitter;
class QStackedWidget;
class QTabWidget;
class QVBoxLayout;

namespace stridescope {

class Banner;
class KernelPanel;
class Presenter;
class ResultsPane;
class RunsPanel;

/// Builds the models, lays out the panels, and hands each the models that it needs.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    struct Options {
        QString preferencesPath; ///< Empty: remember nothing.
        QStringList files;
        /// With no files, run as soon as the devices are known.
        bool runAtOnce = true;
        SharedCatalogue catalogue = builtInCatalogue();
    };

    explicit MainWindow(const Options& options);
    ~MainWindow() override;

    const AppState& state() const { return m_state; }

Q_SIGNALS:
    /// The devices are known, and nothing is under way.
    void idle();

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    QWidget* makeControls();
    QWidget* makeDetails();
    void layOut();
    void connectActions(const SharedCatalogue& catalogue);
    void connectModels();
    void restore();
    void remember();
    void widenForKernel(bool wide);
    void present(bool presenting);
    void refresh();
    void noticeIdle();

    AppState m_state;
    Actions m_actions;
    FileDialogs m_dialogs;
    ExportCommands m_exports;
    FigureCommands m_figures;
    Banner* m_banner;
    ResultsPane* m_results;
    WhyPanel* m_why;
    KernelPanel* m_kernel;
    RunsPanel* m_runs;
    QStackedWidget* m_pages = nullptr;
    QSplitter* m_columns = nullptr;
    QTabWidget* m_modes = nullptr;
    QTabWidget* m_details = nullptr;
    QVBoxLayout* m_middle = nullptr;
    Presenter* m_presenter = nullptr;
    QList<int> m_narrowSizes; ///< The columns' widths before the Kernel tab widened its own.
    bool m_closing = false;   ///< It closes once a file has been written.
};

} // namespace stridescope
