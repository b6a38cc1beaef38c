#pragma once

#include "core/model/plot_options.h"
#include "ui/state/run_list_model.h"

namespace stridescope {

/// What the user, or a lesson's step, has chosen to plot. It lasts until the chart
/// shows another experiment.
class PlotOptionsModel : public QObject {
    Q_OBJECT

public:
    explicit PlotOptionsModel(const RunListModel& runs);

    const PlotOptions& options() const { return m_options; }
    /// Also ends any zoom, because the axes may change their meaning.
    void set(const std::string& experiment, const PlotOptions& options);
    void toggleCurve(int key);

    const Viewport& viewport() const { return m_viewport; }
    void setViewport(const Viewport& viewport);

    /// Whether anything is out of sight, through a zoom or because a curve is hidden.
    bool hidesData() const { return m_viewport != Viewport{} || !m_options.hidden.empty(); }
    void showEverything();

    /// This choice lasts from one experiment to the next.
    bool showsPrediction() const { return m_showsPrediction; }
    void showPrediction(bool shown);

Q_SIGNALS:
    /// The plot must be built again.
    void changed();
    void viewportChanged();

private:
    void follow(const RunListModel& runs);

    std::string m_experiment;
    std::string m_xKey;
    PlotOptions m_options;
    Viewport m_viewport;
    bool m_showsPrediction = false;
};

} // namespace stridescope
