#pragma once

#include "ui/plot/plot_builder.h"

namespace stridescope {

/// Whether the plot of this metric can be divided by each device's measured memory peak.
bool hasPeaks(const std::vector<PlotSource>& sources, const std::string& metric);

/// Turns each curve's figures into percentages, and adds the line and the note that say of what.
/// Returns the title of the axis.
std::string normaliseCurves(PlotSpec& spec, const std::vector<PlotSource>& sources,
                            const Metric& metric, Normalise normalise);

} // namespace stridescope
