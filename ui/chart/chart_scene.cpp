// The only file that includes Qt Charts, which draws the axes, grids, lines and bands.

#include "ui/chart/chart_scene.h"

#include "ui/chart/marks.h"
#include "ui/state/strings.h"

#include <QAreaSeries>
#include <QCategoryAxis>
#include <QChart>
#include <QGraphicsLayout>
#include <QLineSeries>
#include <QPainter>

namespace stridescope {
namespace {

using Form = PlotSpec::Form;

/// Past this many curves, bands would only hide each other.
constexpr std::size_t mostBands = 16;

/// Every axis runs from 0 to 1 and carries our own labels: Qt's logarithmic axis erases a series
/// with a zero in it, and labels nothing inside a decade.
QCategoryAxis* makeAxis(const Axis& axis, double length, bool horizontal, const ChartStyle& style) {
    auto* made = new QCategoryAxis;
    made->setRange(0, 1);
    made->setStartValue(-1);
    made->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
    made->setTruncateLabels(false);
    for (const Tick& tick : fittingTicks(axis, length, horizontal)) {
        made->append(qt(tick.label).toHtmlEscaped(), axis.fraction(tick.value));
    }
    made->setLabelsFont(ChartStyle::font(tickPixels));
    made->setLabelsColor(style.softInk);
    made->setLinePen(QPen(style.softInk, 1));
    made->setGridLinePen(QPen(style.grid, 1));
    return made;
}

QLineSeries* makeLine(const Frame& frame, const Curve& curve,
                      const std::function<std::optional<double>(const PlotPoint&)>& figure) {
    QList<QPointF> places;
    for (const PlotPoint& point : curve.points) {
        if (const std::optional<double> value = figure(point)) {
            places << QPointF(frame.x->fraction(point.x), frame.y->fraction(*value));
        }
    }
    auto* line = new QLineSeries;
    line->replace(places);
    return line;
}

QAreaSeries* makeBand(const Frame& frame, const Curve& curve, QColor colour) {
    auto* band = new QAreaSeries(makeLine(frame, curve, &PlotPoint::high),
                                 makeLine(frame, curve, &PlotPoint::low));
    band->upperSeries()->setParent(band);
    band->lowerSeries()->setParent(band);
    colour.setAlpha(55);
    band->setBrush(colour);
    band->setPen(Qt::NoPen);
    return band;
}

} // namespace

ChartScene::ChartScene(PlotSpec spec, QSizeF size, bool dark)
    : m_spec(std::move(spec)), m_style(dark), m_layout(m_spec, size) {
    setItemIndexMethod(NoIndex);
    setSceneRect({{0, 0}, size});
    if (m_spec.form != Form::Empty) {
        addPanel(m_layout.main(), false);
    }
    if (!m_layout.variation().rect.isEmpty()) {
        addPanel(m_layout.variation(), true);
    }
}

void ChartScene::addPanel(const Frame& frame, bool isVariation) {
    auto* chart = new QChart;
    chart->legend()->hide();
    chart->setBackgroundVisible(false);
    chart->setMargins({});
    // Before the axes exist: those laid out earlier would stay where they were.
    chart->setPlotArea(frame.rect);
    chart->layout()->setContentsMargins(0, 0, 0, 0);

    QCategoryAxis* x = makeAxis(*frame.x, frame.rect.width(), true, m_style);
    QCategoryAxis* y = makeAxis(*frame.y, frame.rect.height(), false, m_style);
    x->setLabelsVisible(isVariation || m_layout.variation().rect.isEmpty());
    x->setGridLineVisible(m_spec.form == Form::Lines);
    y->setGridLineVisible(m_spec.form != Form::HeatMap);
    chart->addAxis(x, Qt::AlignBottom);
    chart->addAxis(y, Qt::AlignLeft);
    const auto add = [&](QAbstractSeries* series) {
        chart->addSeries(series);
        series->attachAxis(x);
        series->attachAxis(y);
    };

    for (const bool muted : {true, false}) {
        for (const Curve& curve : m_spec.curves) {
            if (m_spec.form != Form::Lines || curve.muted != muted || curve.points.size() < 2) {
                continue;
            }
            const QColor colour = m_style.colourOf(curve);
            if (!isVariation && !muted && m_spec.curves.size() <= mostBands) {
                add(makeBand(frame, curve, colour));
            }
            QLineSeries* line = isVariation ? makeLine(frame, curve, &PlotPoint::cvPercent)
                                            : makeLine(frame, curve, &PlotPoint::y);
            // Qt strokes a wide line through thousands of points very slowly.
            const bool thin = isVariation || curve.points.size() > 500;
            line->setPen(QPen(colour, thin ? 1 : 2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
            add(line);
        }
    }

    addItem(chart);
    chart->setGeometry(sceneRect());
    chart->layout()->invalidate();
    chart->layout()->activate();
}

void ChartScene::drawBackground(QPainter* painter, const QRectF& rect) {
    painter->fillRect(rect, m_style.paper);
}

void ChartScene::drawForeground(QPainter* painter, const QRectF& /*rect*/) {
    painter->save();
    m_layout.paint(*painter, m_style);
    if (m_spec.form != Form::Empty) {
        paintMarks(*painter, m_spec, m_layout, m_style);
    }
    painter->restore();
}

std::optional<ChartScene::Hit> ChartScene::hitAt(QPointF position) const {
    std::optional<Hit> best;
    double nearest = 24;
    const auto consider = [&](PointRef ref, const QRectF& rect) {
        const double distance =
            rect.contains(position) ? 0 : QLineF(rect.center(), position).length();
        if (distance <= nearest) {
            nearest = distance;
            best = Hit{ref, rect};
        }
    };
    const Frame& frame = m_layout.main();
    for (const PlotPoint& point : m_spec.absent) {
        const QPointF place = frame.at(point.x, point.row);
        const double y = m_spec.form == Form::HeatMap ? place.y() : frame.rect.bottom() - 7;
        consider(point.ref, {place.x() - 4, y - 4, 8, 8});
    }
    for (const Curve& curve : m_spec.curves) {
        for (const PlotPoint& point : curve.points) {
            const QRectF rect = markRect(m_spec, frame, curve, point);
            consider(point.ref, rect);
            if (point.cvPercent && !m_layout.variation().rect.isEmpty()) {
                const double y = m_layout.variation().at(point.x, *point.cvPercent).y();
                consider(point.ref, {rect.center().x() - 3, y - 3, 6, 6});
            }
        }
    }
    return best;
}

std::optional<QRectF> ChartScene::rectOf(PointRef ref) const {
    for (const Curve& curve : m_spec.curves) {
        const auto found = std::ranges::find(curve.points, ref, &PlotPoint::ref);
        if (found != curve.points.end()) {
            return markRect(m_spec, m_layout.main(), curve, *found);
        }
    }
    return std::nullopt;
}

} // namespace stridescope
