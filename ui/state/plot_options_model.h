#pragma once

#include "ui/state/run_list_model.h"

#include <optional>

namespace stridescope {

/// What is not set follows the experiment's declaration.
struct PlotOptions {
    std::string metric;
    std::optional<View> view;
    std::optional<bool> logarithmic;
};

/// What the user, or a lesson's step, has chosen to plot. It lasts until the chart
/// shows another experiment.
class PlotOptionsModel : public QObject {
    Q_OBJECT

public:
    explicit PlotOptionsModel(const RunListModel& runs) {
        connect(&runs, &RunListModel::changed, this, [this, &runs] {
            if (const SharedRecord record = runs.selectedRecord();
                record && record->start.request.experiment != m_experiment) {
                set(record->start.request.experiment, {});
            }
        });
    }

    const PlotOptions& options() const { return m_options; }

    void set(const std::string& experiment, const PlotOptions& options) {
        m_experiment = experiment;
        m_options = options;
        Q_EMIT changed();
    }

    /// This choice lasts from one experiment to the next.
    bool showsPrediction() const { return m_showsPrediction; }
    void showPrediction(bool shown) {
        m_showsPrediction = shown;
        Q_EMIT changed();
    }

Q_SIGNALS:
    void changed();

private:
    std::string m_experiment;
    PlotOptions m_options;
    bool m_showsPrediction = false;
};

} // namespace stridescope
