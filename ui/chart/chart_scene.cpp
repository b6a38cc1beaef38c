// The only file that includes Qt Charts, which draws the axes, grids, lines and bands.

#include "ui/chart/chart_scene.h"

#include "ui/chart/labels.h"
#include "ui/chart/lines.h"
#include "ui/chart/marks.h"
#include "ui/state/strings.h"

#include <QAreaSeries>
#include <QCategoryAxis>
#include <QChart>
#include <QGraphicsLayout>
#include <QLineSeries>
#include <QPainter>
#include <QPicture>

namespace stridescope {
namespace {

using Form = PlotSpec::Form;

/// Every axis runs from 0 to 1 and carries our own labels: Qt's logarithmic axis erases a series
/// with a zero in it, and labels nothing inside a decade.
QCategoryAxis* makeAxis(const Axis& axis, const std::vector<Tick>& ticks, bool horizontal,
                        const ChartStyle& style) {
    auto* made = new QCategoryAxis;
    made->setRange(0, 1);
    made->setStartValue(-1);
    made->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
    made->setTruncateLabels(false);
    for (const Tick& tick : ticks) {
        // Qt leaves no room between a label and its tick.
        made->append(qt(tick.label).toHtmlEscaped() + (horizontal ? "" : "&nbsp;"),
                     axis.fraction(tick.value));
    }
    made->setLabelsFont(ChartStyle::font(tickPixels));
    made->setLabelsColor(style.softInk);
    made->setLinePen(QPen(style.softInk, 1));
    made->setGridLinePen(QPen(style.grid, 1));
    return made;
}

QLineSeries* makeLine(const Frame& frame, const Curve& curve, const LineFigure& figure) {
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

QAreaSeries* makeBand(const Frame& frame, const Curve& curve, const QColor& colour) {
    auto* band = new QAreaSeries(makeLine(frame, curve, &PlotPoint::high),
                                 makeLine(frame, curve, &PlotPoint::low));
    band->upperSeries()->setParent(band);
    band->lowerSeries()->setParent(band);
    band->setBrush(colour);
    band->setPen(Qt::NoPen);
    return band;
}

void paintForeground(QPainter& painter, const PlotSpec& spec, const PageLayout& layout,
                     const ChartStyle& style) {
    painter.save();
    if (spec.form == Form::Lines && isLarge(spec)) {
        paintLines(painter, spec, layout, style);
    }
    layout.paint(painter, style);
    if (spec.form != Form::Empty) {
        paintMarks(painter, spec, layout, style);
        paintLabels(painter, spec, layout.main(), style);
    }
    painter.restore();
}

} // namespace

ChartScene::ChartScene(SharedPlot spec, QSizeF size, bool dark)
    : m_spec(std::move(spec)), m_style(dark), m_layout(*m_spec, size) {
    setItemIndexMethod(NoIndex);
    setSceneRect({{0, 0}, size});
    if (m_spec->form != Form::Empty) {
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

    QCategoryAxis* x = makeAxis(
        *frame.x,
        m_layout.slantsNames() ? frame.x->ticks : fittingTicks(*frame.x, frame.rect.width(), true),
        true, m_style);
    QCategoryAxis* y =
        makeAxis(*frame.y, fittingTicks(*frame.y, frame.rect.height(), false), false, m_style);
    x->setLabelsVisible(!m_layout.slantsNames() &&
                        (isVariation || m_layout.variation().rect.isEmpty()));
    x->setGridLineVisible(m_spec->form == Form::Lines || m_spec->form == Form::Timeline);
    y->setGridLineVisible(m_spec->form != Form::HeatMap && m_spec->form != Form::Timeline);
    chart->addAxis(x, Qt::AlignBottom);
    chart->addAxis(y, Qt::AlignLeft);
    const auto add = [&](QAbstractSeries* series) {
        chart->addSeries(series);
        series->attachAxis(x);
        series->attachAxis(y);
    };

    // Qt Charts would take seconds over the lines of a large plot, so paintLines draws those.
    if (m_spec->form == Form::Lines && !isLarge(*m_spec)) {
        for (const CurveLine& line : curveLines(*m_spec, isVariation, m_style)) {
            if (line.band) {
                add(makeBand(frame, line.curve, *line.band));
            }
            QLineSeries* series = makeLine(frame, line.curve, line.figure);
            series->setPen(line.pen);
            add(series);
        }
    }

    addItem(chart);
    chart->setGeometry(sceneRect());
    chart->layout()->invalidate();
    chart->layout()->activate();
}

void ChartScene::drawBackground(QPainter* painter, const QRectF& rect) {
    if (!m_itemsAlone) {
        painter->fillRect(rect, m_style.paper);
    }
}

void ChartScene::drawForeground(QPainter* painter, const QRectF& /*rect*/) {
    if (!m_itemsAlone) {
        paintForeground(*painter, *m_spec, m_layout, m_style);
    }
}

std::function<void(QPainter&)> ChartScene::detachedPainter() {
    QPicture items;
    QPainter recorder(&items);
    recorder.setRenderHint(QPainter::Antialiasing);
    m_itemsAlone = true;
    render(&recorder, sceneRect());
    m_itemsAlone = false;
    recorder.end();
    return [items, rect = sceneRect(), spec = m_spec, layout = m_layout,
            style = m_style](QPainter& painter) {
        painter.save();
        painter.setClipRect(rect, Qt::IntersectClip);
        painter.fillRect(rect, style.paper);
        replay(items, painter);
        paintForeground(painter, *spec, layout, style);
        painter.restore();
    };
}

std::optional<QRectF> ChartScene::visiblePart(const QRectF& mark) const {
    const QRectF& area = m_layout.main().rect;
    if (m_spec->form == Form::Lines) {
        return area.contains(mark.center()) ? std::optional(mark) : std::nullopt;
    }
    return area.intersects(mark) ? std::optional(mark & area) : std::nullopt;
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
    for (const PlotPoint& point : m_spec->absent) {
        consider(point.ref, {absentPlace(*m_spec, frame, point) - QPointF(4, 4), QSizeF(8, 8)});
    }
    for (const Curve& curve : m_spec->curves) {
        for (const PlotPoint& point : curve.points) {
            const QRectF rect = markRect(*m_spec, frame, curve, point);
            if (const std::optional<QRectF> visible = visiblePart(rect)) {
                consider(point.ref, *visible);
            }
            if (point.cvPercent && m_spec->x.contains(point.x) &&
                !m_layout.variation().rect.isEmpty()) {
                const double y = m_layout.variation().at(point.x, *point.cvPercent).y();
                consider(point.ref, {rect.center().x() - 3, y - 3, 6, 6});
            }
        }
    }
    return best;
}

std::optional<QRectF> ChartScene::rectOf(PointRef ref) const {
    for (const Curve& curve : m_spec->curves) {
        const auto found = std::ranges::find(curve.points, ref, &PlotPoint::ref);
        if (found != curve.points.end()) {
            return visiblePart(markRect(*m_spec, m_layout.main(), curve, *found));
        }
    }
    return std::nullopt;
}

} // namespace stridescope
