#include "ui/chart/lines.h"

#include <QPainter>

namespace stridescope {
namespace {

/// Separate segments, because Qt strokes one path through thousands of points very slowly.
QList<QLineF> segmentsOf(const Curve& curve, const Frame& frame,
                         const std::function<std::optional<double>(const PlotPoint&)>& figure) {
    QList<QLineF> segments;
    std::optional<QPointF> before;
    for (const PlotPoint& point : curve.points) {
        if (const std::optional<double> value = figure(point)) {
            const QPointF place = frame.at(point.x, *value);
            if (before) {
                segments << QLineF(*before, place);
            }
            before = place;
        }
    }
    return segments;
}

/// Points less than half a pixel apart are merged, and the band keeps the widest spread of them.
QPolygonF bandOf(const Curve& curve, const Frame& frame) {
    QPolygonF upper;
    QPolygonF lower;
    for (const PlotPoint& point : curve.points) {
        const QPointF high = frame.at(point.x, point.high);
        const QPointF low = frame.at(point.x, point.low);
        if (!upper.empty() && high.x() - upper.back().x() < 0.5) {
            upper.back().setY(std::min(upper.back().y(), high.y()));
            lower.back().setY(std::max(lower.back().y(), low.y()));
        } else {
            upper << high;
            lower << low;
        }
    }
    std::reverse(lower.begin(), lower.end());
    return upper + lower;
}

} // namespace

bool hasBands(const PlotSpec& spec) {
    return spec.curves.size() <= 16;
}

QColor bandColour(const Curve& curve, const ChartStyle& style) {
    QColor colour = style.colourOf(curve);
    colour.setAlpha(55);
    return colour;
}

QPen linePen(const PlotSpec& spec, const Curve& curve, bool isVariation, const ChartStyle& style) {
    const bool thin = isVariation || curve.points.size() > 500 || isLarge(spec);
    return {style.colourOf(curve), thin ? 1.0 : 2.0, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin};
}

void paintLines(QPainter& painter, const PlotSpec& spec, const PageLayout& layout,
                const ChartStyle& style) {
    const auto paintPanel = [&](const Frame& frame, bool isVariation) {
        painter.save();
        painter.setClipRect(frame.rect, Qt::IntersectClip);
        for (const bool muted : {true, false}) {
            for (const Curve& curve : spec.curves) {
                if (curve.muted != muted || curve.points.size() < 2) {
                    continue;
                }
                if (!isVariation && !muted && hasBands(spec)) {
                    painter.setPen(Qt::NoPen);
                    painter.setBrush(bandColour(curve, style));
                    painter.drawPolygon(bandOf(curve, frame));
                }
                painter.setPen(linePen(spec, curve, isVariation, style));
                painter.drawLines(isVariation ? segmentsOf(curve, frame, &PlotPoint::cvPercent)
                                              : segmentsOf(curve, frame, &PlotPoint::y));
            }
        }
        painter.restore();
    };
    paintPanel(layout.main(), false);
    if (!layout.variation().rect.isEmpty()) {
        paintPanel(layout.variation(), true);
    }
}

} // namespace stridescope
