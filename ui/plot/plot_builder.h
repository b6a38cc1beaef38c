#pragma once

#include "core/model/experiment.h"
#include "ui/plot/plot_spec.h"
#include "ui/state/plot_options_model.h"
#include "ui/state/run.h"

#include <memory>

namespace stridescope {

struct PlotSource {
    std::shared_ptr<const RunRecord> record;
    bool previous = false; ///< Drawn in grey.
    bool running = false;
    std::string label; ///< Tells it from a run that is otherwise the same.
};

/// The views that make sense for a run.
std::vector<View> viewsFor(const RunRecord& record);
/// `options` with every choice made, and with what this run cannot show replaced.
PlotOptions settledOptions(const std::vector<PlotSource>& sources, std::size_t lead,
                           const PlotOptions& options);

/// The sources must overlay. `lead` is the one that decides the view, markers and findings.
PlotSpec buildPlot(const std::vector<PlotSource>& sources, std::size_t lead,
                   const PlotOptions& options = {});

} // namespace stridescope
