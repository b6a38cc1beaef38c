#pragma once

#include "ui/chart/chart_style.h"

#include <QRectF>
#include <QStringList>

#include <optional>
#include <vector>

// The words inside the main panel, each placed where it hides the least.
namespace stridescope {

struct PlacedLabel {
    QStringList lines;
    QRectF rect;
    std::optional<std::size_t>
        note;       ///< Its place among the plot's arrows, unless it names a guide.
    QPointF target; ///< What a note's arrow points to.
};

std::vector<PlacedLabel> placeLabels(const PlotSpec& spec, const Frame& frame);
PanelPlace placeIn(const Frame& frame, QPointF position);
void paintLabels(QPainter& painter, const PlotSpec& spec, const Frame& frame,
                 const ChartStyle& style);

} // namespace stridescope
