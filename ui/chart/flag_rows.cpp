#include "ui/chart/flag_rows.h"

#include "ui/chart/marks.h"

#include <QPainter>

#include <ranges>

namespace stridescope {
namespace {

bool carries(const PlotPoint& point, const Flag& flag) {
    return point.marks.find(flag.mark) != std::string::npos;
}

void paintStrokes(QPainter& painter, const PlotSpec& spec, const Frame& frame, const Flag& flag,
                  const QRectF& row, const ChartStyle& style) {
    const auto hasFlag = [&](const Curve& curve) {
        return std::ranges::any_of(curve.points,
                                   [&](const PlotPoint& point) { return carries(point, flag); });
    };
    // Curves have their points at the same x, so their strokes stand side by side.
    const auto curves = static_cast<double>(std::ranges::count_if(spec.curves, hasFlag));
    double place = -(curves - 1) / 2;
    for (const Curve& curve : spec.curves | std::views::filter(hasFlag)) {
        const double room = frame.rect.width() / static_cast<double>(curve.points.size() + 1);
        const double width = std::min(0.7 * room / curves, 4.0);
        const double shift = spec.form == PlotSpec::Form::Lines ? place++ * width : 0;
        const double half = std::max(width * 0.4, 0.5);
        // The phases of a stacked bar belong to one point.
        const QColor colour =
            spec.form == PlotSpec::Form::StackedBars ? style.softInk : style.colourOf(curve);
        double last = -1;
        for (const PlotPoint& point : curve.points) {
            const double x = markRect(spec, frame, curve, point).center().x() + shift;
            if (carries(point, flag) && std::abs(x - last) >= 1) {
                painter.fillRect(QRectF(x - half, row.top(), 2 * half, row.height()) & row, colour);
                last = x;
            }
        }
    }
}

} // namespace

void paintFlagRows(QPainter& painter, const PlotSpec& spec, const PageLayout& layout,
                   const ChartStyle& style) {
    const Frame& frame = layout.main();
    QRectF row(layout.flagRows().topLeft(), QSizeF(frame.rect.width(), flagRowHeight - 3));
    painter.setFont(ChartStyle::font(10));
    for (const Flag& flag : spec.flagRows) {
        painter.fillRect(row, style.paper);
        painter.fillRect(row, QColor(128, 128, 128, 25));
        painter.setPen(flag.mark == flags::implausible.mark ? style.warning : style.softInk);
        painter.drawText(QPointF(row.left() - widthOf(flag.word, 10) - 5, row.bottom()), flag.word);
        paintStrokes(painter, spec, frame, flag, row, style);
        for (const PlotPoint& point : spec.absent) {
            if (carries(point, flag)) {
                const double x = absentPlace(spec, frame, point).x();
                painter.fillRect(QRectF(x - 1.5, row.top(), 3, row.height()) & row, style.softInk);
            }
        }
        row.translate(0, flagRowHeight);
    }
}

} // namespace stridescope
