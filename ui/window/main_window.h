#pragma once

#include "ui/window/parts.h"

#include <QMainWindow>

class QSplitter;
class QStackedWidget;
class QTabWidget;
class QVBoxLayout;

namespace stridescope {

class FileCommands;
class MachineCommands;
class Presenter;
class RecordingCommands;
class RunCommands;

/// Lays the parts out, and keeps them in step with each other.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    struct Options {
        QString preferencesPath; ///< Empty: remember nothing.
        QStringList files;
        /// With no files, run as soon as the devices are known.
        bool runAtOnce = true;
    };

    explicit MainWindow(const Options& options);
    ~MainWindow() override;

    const RunShelf& shelf() const { return m_parts.shelf; }
    const LessonModel& walk() const { return m_parts.walk; }
    bool busy() const;

Q_SIGNALS:
    /// The devices are known, or the last run has ended, and nothing waits.
    void idle();

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    QWidget* makeControls();
    void layOut();
    void connectParts();
    void connectViews();
    void restore();
    void remember();
    void showDevices(bool fresh);
    void followChoices();
    void followSliders();
    void widenForKernel(bool wide);
    void present(bool presenting);
    void showState();

    Parts m_parts;
    MachineCommands* m_machines;
    RunCommands* m_runs;
    RecordingCommands* m_recordings;
    FileCommands* m_files;
    QStackedWidget* m_pages = nullptr;
    QSplitter* m_columns = nullptr;
    QTabWidget* m_modes = nullptr;
    QVBoxLayout* m_middle = nullptr;
    Presenter* m_presenter = nullptr;
    QList<int> m_narrowSizes; ///< The columns' widths before the Kernel tab widened its own.
    bool m_runAtOnce;
};

} // namespace stridescope
