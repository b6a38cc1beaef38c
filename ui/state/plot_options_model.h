#pragma once

#include "core/model/labels.h"

#include <QObject>
#include <optional>

namespace stridescope {

/// What is not set follows the experiment's declaration.
struct PlotOptions {
    std::string metric;
    std::optional<View> view;
    std::optional<bool> logarithmic;
};

/// What the user, or a lesson's step, has chosen to plot. It holds for one experiment.
class PlotOptionsModel : public QObject {
    Q_OBJECT

public:
    PlotOptions optionsFor(const std::string& experiment) const {
        return experiment == m_experiment ? m_options : PlotOptions{};
    }

    void set(const std::string& experiment, const PlotOptions& options) {
        m_experiment = experiment;
        m_options = options;
        Q_EMIT changed();
    }

Q_SIGNALS:
    void changed();

private:
    std::string m_experiment;
    PlotOptions m_options;
};

} // namespace stridescope
