#pragma once

#include "ui/chart/page_layout.h"

namespace stridescope {

// How the lines and bands of curves look, whether Qt Charts draws them or we do.

/// With many curves, bands would only hide each other.
bool hasBands(const PlotSpec& spec);
QColor bandColour(const Curve& curve, const ChartStyle& style);
QPen linePen(const PlotSpec& spec, const Curve& curve, bool isVariation, const ChartStyle& style);

/// Draws them without Qt Charts. The time grows only in proportion to the points.
void paintLines(QPainter& painter, const PlotSpec& spec, const PageLayout& layout,
                const ChartStyle& style);

} // namespace stridescope
