#pragma once

#include "ui/run_controller.h"
#include "ui/run_shelf.h"
#include "ui/window/actions.h"
#include "ui/window/preferences.h"

#include <QMainWindow>

namespace stridescope {

class Banner;
class DeviceListView;
class ExperimentForm;
class FileCommands;
class ResultsPane;
class SettingsForm;
class SidePanel;
class StatusLine;

/// Lays the parts out and passes messages among them.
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

    const RunShelf& shelf() const { return m_shelf; }
    bool busy() const { return m_controller.busy(); }

Q_SIGNALS:
    /// The devices are known, or the last run has ended, and nothing waits.
    void idle();

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    void layOut();
    void connectParts();
    void restore();
    void remember();

    void showDevices(const DeviceList& list);
    void followChoices();
    void adoptLead();
    void runIfLive();
    void startRun(bool tune);
    void showEvents(const std::vector<Event>& events);
    void showState();

    Preferences m_preferences;
    RunShelf m_shelf;
    Actions m_actions;
    DeviceListView* m_devices;
    ExperimentForm* m_form;
    SettingsForm* m_settings;
    Banner* m_banner;
    ResultsPane* m_results;
    SidePanel* m_side;
    StatusLine* m_status;
    FileCommands* m_files;
    std::optional<DeviceList> m_found;
    bool m_runAtOnce;
    bool m_tuning = false;
    RunController m_controller;
};

} // namespace stridescope
