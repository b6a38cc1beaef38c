#pragma once

#include "ui/chart/page_layout.h"

namespace stridescope {

/// One row for each flag, above the plot, with a stroke for each point that has it. The stroke has
/// its curve's colour, and stands at its point's x.
void paintFlagRows(QPainter& painter, const PlotSpec& spec, const PageLayout& layout,
                   const ChartStyle& style);

} // namespace stridescope
