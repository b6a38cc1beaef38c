#pragma once

#include "ui/chart/chart_style.h"

#include <QRectF>
#include <QStringList>

#include <vector>

// The words inside the main panel, each placed where it hides the least.
namespace stridescope {

struct PlacedLabel {
    QStringList lines;
    QRectF rect;
};

std::vector<PlacedLabel> placeLabels(const PlotSpec& spec, const Frame& frame);
void paintLabels(QPainter& painter, const PlotSpec& spec, const Frame& frame,
                 const ChartStyle& style);

} // namespace stridescope
