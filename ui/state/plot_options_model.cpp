#include "ui/state/plot_options_model.h"

namespace stridescope {

PlotOptionsModel::PlotOptionsModel(const RunListModel& runs) {
    connect(&runs, &RunListModel::changed, this, [this, &runs] { follow(runs); });
}

void PlotOptionsModel::follow(const RunListModel& runs) {
    const SharedRecord record = runs.selectedRecord();
    if (!record) {
        return;
    }
    const Request& request = record->start.request;
    if (request.experiment != m_experiment) {
        set(request.experiment, {});
    }
    if (std::exchange(m_xKey, request.x) != request.x) {
        showEverything();
    }
    // A later run that gets the colour of a removed one must not start out hidden. One that is
    // still growing has not got all its colours yet.
    const auto isGone = [&](int key) {
        return key != previousRunKey && std::ranges::none_of(runs.runs(), [&](const Run& run) {
                   return runs.isPlotted(run) && std::ranges::count(run.colours, key) > 0;
               });
    };
    if (!runs.selected()->growing && std::erase_if(m_options.hidden, isGone) > 0) {
        Q_EMIT changed();
    }
}

void PlotOptionsModel::set(const std::string& experiment, const PlotOptions& options) {
    m_experiment = experiment;
    m_options = options;
    setViewport({});
    Q_EMIT changed();
}

void PlotOptionsModel::toggleCurve(int key) {
    if (m_options.hidden.erase(key) == 0) {
        m_options.hidden.insert(key);
    }
    Q_EMIT changed();
}

void PlotOptionsModel::setViewport(const Viewport& viewport) {
    if (std::exchange(m_viewport, viewport) != viewport) {
        Q_EMIT viewportChanged();
    }
}

void PlotOptionsModel::showEverything() {
    setViewport({});
    if (!std::exchange(m_options.hidden, {}).empty()) {
        Q_EMIT changed();
    }
}

void PlotOptionsModel::showPrediction(bool shown) {
    m_showsPrediction = shown;
    Q_EMIT changed();
}

} // namespace stridescope
