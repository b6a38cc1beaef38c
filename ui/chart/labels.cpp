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

constexpr double noteLine = tickPixels + 3;
constexpr double notePadding = 4;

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

    void add(const QLineF& line) { m_lines.push_back(line); }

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
    // A short plateau between two steps has room only past its ends.
    const QPointF half(size.width() / 2 + 8, 0);
    places.emplace_back(QPointF(), size).moveCenter(line.p1() - half);
    places.emplace_back(QPointF(), size).moveCenter(line.p2() + half);
    return places;
}

/// In rings around a point, the nearest first.
std::vector<QRectF> placesAround(QPointF point, QSizeF size) {
    std::vector<QRectF> places;
    for (const double distance : {34, 60, 95}) {
        for (const double degrees : {60, 120, 300, 240, 90, 270, 25, 155, 335, 205, 0, 180}) {
            const QPointF way = QLineF::fromPolar(1, degrees).p2();
            const QPointF half(way.x() * size.width() / 2, way.y() * size.height() / 2);
            places.emplace_back(QPointF(), size).moveCenter(point + distance * way + half);
        }
    }
    return places;
}

/// Nothing where the point is hidden, out of range, or left for a later page.
std::optional<QPointF> targetOf(const ArrowNote& note, const PlotSpec& spec, const Frame& frame) {
    const PointRef ref{note.run, note.point};
    std::optional<QPointF> target;
    if (const auto absent = std::ranges::find(spec.absent, ref, &PlotPoint::ref);
        absent != spec.absent.end()) {
        target = absentPlace(spec, frame, *absent);
    }
    for (const Curve& curve : spec.curves) {
        if (const auto point = std::ranges::find(curve.points, ref, &PlotPoint::ref);
            point != curve.points.end()) {
            const QRectF rect = markRect(spec, frame, curve, *point);
            // Above the figure that stands on a bar.
            target =
                spec.form == PlotSpec::Form::Bars
                    ? QPointF(rect.center().x(),
                              std::max(frame.at(point->x, point->high).y() - 13, frame.rect.top()))
                    : rect.center();
        }
    }
    return target && frame.rect.adjusted(-1, -1, 1, 1).contains(*target) ? target : std::nullopt;
}

PlacedLabel placeNote(const ArrowNote& note, QPointF target, const Frame& frame,
                      Obstacles& obstacles) {
    const QStringList lines = wrapped(qt(note.text).simplified(), ChartStyle::font(tickPixels),
                                      std::max(frame.rect.width() / 3, 130.0), 8);
    QRectF box(0, 0, 0, noteLine * static_cast<double>(lines.size()) + notePadding);
    for (const QString& line : lines) {
        box.setWidth(
            std::max(box.width(), widthOf(line.toStdString(), tickPixels) + 2 * notePadding));
    }
    if (note.place) {
        box.moveCenter(frame.rect.bottomLeft() + QPointF(note.place->x * frame.rect.width(),
                                                         -note.place->y * frame.rect.height()));
    }
    box = obstacles.take(note.place ? std::vector{box} : placesAround(target, box.size()));
    obstacles.add({box.center(), target});
    return {.lines = lines, .rect = box, .target = target};
}

void paintNote(QPainter& painter, const PlacedLabel& note, const ChartStyle& style) {
    const QRectF& box = note.rect;
    QLineF shaft({std::clamp(note.target.x(), box.left(), box.right()),
                  std::clamp(note.target.y(), box.top(), box.bottom())},
                 note.target);
    // It stops short of the point's marker.
    if (constexpr double gap = 6; shaft.length() > 2 * gap) {
        shaft.setLength(shaft.length() - gap);
        const auto barb = [&](double turn) {
            return shaft.p2() - QLineF::fromPolar(8, shaft.angle() + turn).p2();
        };
        painter.setPen(QPen(style.ink, 1.1));
        painter.setBrush(style.ink);
        painter.drawLine(shaft);
        painter.drawPolygon(QPolygonF({shaft.p2(), barb(-20), barb(20)}));
    }
    painter.setPen(QPen(style.softInk, 0.8));
    painter.setBrush(style.paper);
    painter.drawRoundedRect(box, 3, 3);
    painter.setPen(style.ink);
    painter.setFont(ChartStyle::font(tickPixels));
    QPointF baseline = box.topLeft() + QPointF(notePadding, noteLine - 1);
    for (const QString& line : note.lines) {
        painter.drawText(baseline, line);
        baseline.ry() += noteLine;
    }
}

} // namespace

std::vector<PlacedLabel> placeLabels(const PlotSpec& spec, const Frame& frame) {
    if (spec.arrows.empty() && std::ranges::all_of(spec.guides, &Guide::inLegend)) {
        return {};
    }
    Obstacles obstacles(spec, frame);
    std::vector<PlacedLabel> labels;
    for (std::size_t i = 0; i < spec.arrows.size(); ++i) {
        const std::optional<QPointF> target = targetOf(spec.arrows[i], spec, frame);
        if (target && !trimmed(spec.arrows[i].text).empty()) {
            labels.push_back(placeNote(spec.arrows[i], *target, frame, obstacles));
            labels.back().note = i;
        }
    }
    for (const Guide& guide : spec.guides) {
        if (!guide.inLegend) {
            const QSizeF size(widthOf(guide.label, notePixels) + 2, notePixels + 2);
            labels.push_back(
                {{qt(guide.label)}, obstacles.take(placesBeside(frame.lineOf(guide), size))});
        }
    }
    return labels;
}

PanelPlace placeIn(const Frame& frame, QPointF position) {
    return {std::clamp((position.x() - frame.rect.left()) / frame.rect.width(), 0.0, 1.0),
            std::clamp((frame.rect.bottom() - position.y()) / frame.rect.height(), 0.0, 1.0)};
}

void paintLabels(QPainter& painter, const PlotSpec& spec, const Frame& frame,
                 const ChartStyle& style) {
    for (const PlacedLabel& label : placeLabels(spec, frame)) {
        if (label.note) {
            paintNote(painter, label, style);
            continue;
        }
        painter.setFont(ChartStyle::font(notePixels));
        painter.setPen(style.ink);
        painter.drawText(label.rect.bottomLeft() + QPointF(1, -2.5), label.lines.front());
    }
}

} // namespace stridescope
