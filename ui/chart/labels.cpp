#include "ui/chart/labels.h"

#include "ui/chart/marks.h"
#include "ui/chart/text_lines.h"
#include "ui/state/strings.h"

#include <QPainter>

#include <algorithm>
#include <cmath>
#include <optional>

namespace stridescope {
namespace {

bool crosses(const QLineF& line, const QRectF& rect) {
    return rect.contains(line.p1()) || rect.contains(line.p2()) ||
           line.intersects({rect.topLeft(), rect.bottomRight()}) == QLineF::BoundedIntersection ||
           line.intersects({rect.bottomLeft(), rect.topRight()}) == QLineF::BoundedIntersection;
}

/// What a panel holds already.
class Obstacles {
public:
    Obstacles(const PlotSpec& spec, const Frame& frame)
        : m_room(frame.rect.adjusted(3, 1, -1, -1)) {
        for (const Curve& curve : spec.curves) {
            std::optional<QPointF> before;
            for (const PlotPoint& point : curve.points) {
                const QRectF rect = markRect(spec, frame, curve, point).normalized();
                // A bar has its figure above it.
                m_marks.push_back(
                    rect.adjusted(-1, spec.form == PlotSpec::Form::Bars ? -18 : -1, 1, 1));
                if (before && spec.form == PlotSpec::Form::Lines) {
                    m_lines.emplace_back(*before, rect.center());
                }
                before = rect.center();
            }
        }
        for (const Guide& guide : spec.guides) {
            m_lines.push_back(frame.lineOf(guide));
        }
    }

    /// Moves each choice into the panel, and takes the first of those that hide the least.
    QRectF take(std::vector<QRectF> choices) {
        std::vector<std::ptrdiff_t> costs;
        for (QRectF& rect : choices) {
            rect.moveLeft(
                std::max(std::min(rect.left(), m_room.right() - rect.width()), m_room.left()));
            rect.moveTop(
                std::max(std::min(rect.top(), m_room.bottom() - rect.height()), m_room.top()));
            costs.push_back(costOf(rect));
        }
        return m_labels.emplace_back(choices.at(std::ranges::min_element(costs) - costs.begin()));
    }

private:
    std::ptrdiff_t costOf(const QRectF& rect) const {
        const auto overlaps = [&](const QRectF& other) { return other.intersects(rect); };
        return 1000 * std::ranges::count_if(m_labels, overlaps) +
               3 * std::ranges::count_if(m_marks, overlaps) +
               std::ranges::count_if(m_lines,
                                     [&](const QLineF& line) { return crosses(line, rect); });
    }

    QRectF m_room;
    std::vector<QRectF> m_marks;
    std::vector<QRectF> m_labels;
    std::vector<QLineF> m_lines;
};

/// Above and below a line, from its middle outwards, and then a little further from it.
std::vector<QRectF> placesBeside(const QLineF& line, QSizeF size) {
    const bool slopes = std::abs(line.dy()) > 1;
    std::vector<QRectF> places;
    for (const double gap : {7, 20}) {
        for (const double along : {0.5, 0.35, 0.65, 0.2, 0.8, 0.05, 0.95}) {
            for (const double side : {-1, 1}) {
                // A roof rises to the right, so a corner of the label is nearest to it.
                const QPointF away(slopes ? size.width() / 2 + gap / 2 : 0,
                                   size.height() / 2 + (slopes ? gap / 2 : gap));
                places.emplace_back(QPointF(), size).moveCenter(line.pointAt(along) + side * away);
            }
        }
    }
    return places;
}

} // namespace

std::vector<PlacedLabel> placeLabels(const PlotSpec& spec, const Frame& frame) {
    if (std::ranges::all_of(spec.guides, &Guide::inLegend)) {
        return {};
    }
    Obstacles obstacles(spec, frame);
    std::vector<PlacedLabel> labels;
    for (const Guide& guide : spec.guides) {
        if (!guide.inLegend) {
            const QSizeF size(widthOf(guide.label, notePixels) + 2, notePixels + 2);
            labels.push_back(
                {{qt(guide.label)}, obstacles.take(placesBeside(frame.lineOf(guide), size))});
        }
    }
    return labels;
}

void paintLabels(QPainter& painter, const PlotSpec& spec, const Frame& frame,
                 const ChartStyle& style) {
    painter.setFont(ChartStyle::font(notePixels));
    painter.setPen(style.ink);
    for (const PlacedLabel& label : placeLabels(spec, frame)) {
        painter.drawText(label.rect.bottomLeft() + QPointF(1, -2.5), label.lines.front());
    }
}

} // namespace stridescope
