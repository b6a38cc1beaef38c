#pragma once

#include "ui/chart/page_layout.h"

// What Qt Charts has no series for: flags, markers, bars with whiskers, heat cells, guides.
namespace stridescope {

/// Where a point's bar, cell or marker lies in the main panel.
QRectF markRect(const PlotSpec& spec, const Frame& frame, const Curve& curve,
                const PlotPoint& point);
/// Where the cross of a point with no figure lies.
QPointF absentPlace(const PlotSpec& spec, const Frame& frame, const PlotPoint& point);

void paintMarks(QPainter& painter, const PlotSpec& spec, const PageLayout& layout,
                const ChartStyle& style);

} // namespace stridescope
