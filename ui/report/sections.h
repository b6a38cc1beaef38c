#pragma once

#include "ui/plot/plot_builder.h"
#include "ui/report/report.h"

// What a report says. Nothing here lays it out.

namespace stridescope {

/// The runs that share a plot.
struct Section {
    QString heading; ///< HTML, above the plot.
    SharedPlot plot;
    QString body; ///< HTML, below it.
};

std::vector<Section> sectionsOf(const Report& report, const Task& task);

} // namespace stridescope
