#pragma once

#include "core/model/experiment.h"

#include <QTabWidget>

class QTextBrowser;

namespace stridescope {

class KernelPanel;
class PointFocus;
class RunShelf;
class RunsPanel;
class SettingsForm;
class WhyPanel;

/// The tabs beside the chart.
class SidePanel : public QTabWidget {
public:
    SidePanel(RunShelf& shelf, PointFocus& focus, SettingsForm* settings,
              QWidget* parent = nullptr);

    WhyPanel& why() const { return *m_why; }
    KernelPanel& kernel() const { return *m_kernel; }
    RunsPanel& runs() const { return *m_runs; }
    /// Takes the Why panel back from whoever borrowed it.
    void restoreWhy();

    void showExperiment(const Experiment& experiment);
    void showDevice(const DeviceInfo* device, const std::vector<std::string>& problems);

private:
    WhyPanel* m_why;
    KernelPanel* m_kernel;
    RunsPanel* m_runs;
    QTextBrowser* m_guide;
    QTextBrowser* m_card;
};

} // namespace stridescope
