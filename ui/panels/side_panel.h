#pragma once

#include "core/model/experiment.h"

#include <QWidget>

class QListView;
class QTextBrowser;

namespace stridescope {

class RunShelf;
class SettingsForm;

/// Beside the chart: the guide to the experiment, the device's card, the measuring settings,
/// and the runs on the shelf.
class SidePanel : public QWidget {
public:
    SidePanel(RunShelf& shelf, SettingsForm* settings, QWidget* parent = nullptr);

    void showExperiment(const Experiment& experiment);
    void showDevice(const DeviceInfo* device, const std::vector<std::string>& problems);

private:
    QTextBrowser* m_guide;
    QTextBrowser* m_card;
    QListView* m_runs;
};

} // namespace stridescope
