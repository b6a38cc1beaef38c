#pragma once

#include "core/experiments/built_in.h"
#include "ui/state/app_state.h"
#include "ui/window/course_commands.h"
#include "ui/window/export_commands.h"
#include "ui/window/figure_commands.h"

#include <QMainWindow>

class QStackedWidget;

namespace stridescope {

class BlockView;
class Presenter;
class ProgramView;
class StatusLine;
class WorkspaceView;

/// Builds the models and their view, and gives the actions their effects.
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
    void layOut();
    void connectActions();
    void connectModels();
    void goTo(WindowPage page);
    bool showsProgram() const;
    void followProgram();
    bool showsBlock() const;
    void followBlock();
    void exportSlides();
    void chooseScreen();
    void restore();
    void remember();
    void showHelp(const QString& page);
    void present(bool presenting);
    void refresh();
    void noticeIdle();

    AppState m_state;
    Actions m_actions;
    FileDialogs m_dialogs;
    ExportCommands m_exports;
    FigureCommands m_figures;
    CourseCommands m_course;
    WorkspaceView* m_view;
    QStackedWidget* m_screens = nullptr; ///< The workspace, a program, a block, or the presenter.
    StatusLine* m_status = nullptr;
    Presenter* m_presenter = nullptr;
    ProgramView* m_program = nullptr;
    BlockView* m_block = nullptr;
    bool m_hadProgram = false;
    bool m_mayLoseWork = false;
    bool m_closing = false; ///< It closes once a file has been written.
};

} // namespace stridescope
