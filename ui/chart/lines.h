#pragma once

#include "ui/chart/page_layout.h"

namespace stridescope {

/// The figure of a point that a line runs through, if it has one.
using LineFigure = std::function<std::optional<double>(const PlotPoint&)>;

/// How a curve's line and band look, whether Qt Charts draws them or we do.
struct CurveLine {
    const Curve& curve;
    LineFigure figure;
    QPen pen;
    std::optional<QColor> band;
};

/// Those of one panel, from the back to the front.
std::vector<CurveLine> curveLines(const PlotSpec& spec, bool isVariation, const ChartStyle& style);

/// Draws them without Qt Charts. The time grows only in proportion to the points.
void paintLines(QPainter& painter, const PlotSpec& spec, const PageLayout& layout,
                const ChartStyle& style);

} // namespace stridescope
