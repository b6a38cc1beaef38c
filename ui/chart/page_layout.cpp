#include "ui/chart/page_layout.h"

#include "ui/state/strings.h"

#include <QPainter>
#include <QTextLayout>

namespace stridescope {
namespace {

using Form = PlotSpec::Form;

constexpr double margin = 12;
constexpr double axisTitleRoom = 22;
constexpr double scaleWidth = 14;

double widthOf(const std::string& text, int pixels) {
    return QFontMetricsF(ChartStyle::font(pixels)).horizontalAdvance(qt(text));
}

double widestLabel(const Axis& axis) {
    double widest = 0;
    for (const Tick& tick : axis.ticks) {
        widest = std::max(widest, widthOf(tick.label, tickPixels));
    }
    return widest;
}

QStringList wrapped(const QString& text, const QFont& font, double width, int mostLines) {
    QStringList lines;
    QTextLayout layout(text, font);
    layout.beginLayout();
    for (QTextLine line = layout.createLine(); line.isValid() && lines.size() < mostLines;
         line = layout.createLine()) {
        line.setLineWidth(width);
        const bool last = lines.size() + 1 == mostLines;
        lines << QFontMetricsF(font).elidedText(
            text.mid(line.textStart(), last ? -1 : line.textLength()).trimmed(), Qt::ElideRight,
            width + 1);
    }
    return lines;
}

void drawUpright(QPainter& painter, const std::string& title, double x, const QRectF& beside) {
    painter.save();
    painter.translate(x, beside.center().y());
    painter.rotate(-90);
    const QString text = qt(title);
    // Beside a low panel it would run into its neighbours.
    const double excess =
        QFontMetricsF(painter.font()).horizontalAdvance(text) / (beside.height() + 20);
    painter.setFont(
        ChartStyle::font(std::max(8, qFloor(painter.font().pixelSize() / std::max(excess, 1.0)))));
    painter.drawText(QPointF(-QFontMetricsF(painter.font()).horizontalAdvance(text) / 2, 0), text);
    painter.restore();
}

} // namespace

std::vector<Tick> fittingTicks(const Axis& axis, double length, bool horizontal) {
    const double needed = horizontal ? widestLabel(axis) + 9 : tickPixels + 7;
    for (std::size_t every = 1;; ++every) {
        std::vector<Tick> kept;
        bool fits = true;
        for (std::size_t i = 0; i < axis.ticks.size() && fits; i += every) {
            fits =
                kept.empty() ||
                (axis.fraction(axis.ticks[i].value) - axis.fraction(kept.back().value)) * length >=
                    needed;
            kept.push_back(axis.ticks[i]);
        }
        if (fits) {
            return kept;
        }
    }
}

PageLayout::PageLayout(const PlotSpec& spec, QSizeF size) : m_spec(spec), m_size(size) {
    if (spec.form == Form::Empty) {
        const QFont font = ChartStyle::font(15);
        addText(spec.title, font, true, size.height() / 2 - 30, 6);
        for (Line& line : m_lines) {
            line.baseline.setX((size.width() - QFontMetricsF(font).horizontalAdvance(line.text)) /
                               2);
        }
        return;
    }
    double top = addText(spec.title, ChartStyle::font(16, true), false, 8, 2);
    top = addText(spec.subtitle, ChartStyle::font(tickPixels), true, top + 1, 3);
    top = addLegend(top + 3) + (spec.markers.empty() ? 8 : 20);
    const double bottom = addNotes() - axisTitleRoom - tickPixels - 12;

    const bool heatMap = spec.form == Form::HeatMap;
    const double left =
        margin + axisTitleRoom + std::max({widestLabel(spec.y), widestLabel(spec.variation), 24.0});
    const double lastLabel =
        spec.x.ticks.empty() ? 0 : widthOf(spec.x.ticks.back().label, tickPixels);
    const double right =
        heatMap ? 2 * margin + scaleWidth + widestLabel(spec.colour) + axisTitleRoom + 6
                : margin + std::min(lastLabel / 2, 20.0);
    const double width = std::max(size.width() - left - right, 40.0);
    const double height = std::max(bottom - top, 60.0);
    const bool onePanel = heatMap || spec.variation.title.empty();
    const double lower = onePanel ? 0 : std::clamp(height * 0.2, std::min(58.0, height / 3), 110.0);
    const double between = onePanel ? 0 : 14;
    m_main = {{left, top, width, height - lower - between}, &spec.x, &spec.y};
    m_variation = {{left, top + height - lower, width, lower}, &spec.x, &spec.variation};
}

double PageLayout::addText(const std::string& text, const QFont& font, bool soft, double top,
                           int mostLines) {
    const QFontMetricsF metrics(font);
    if (!text.empty()) {
        for (const QString& line :
             wrapped(qt(text).simplified(), font, m_size.width() - 2 * margin, mostLines)) {
            m_lines.push_back({line, {margin, top + metrics.ascent()}, font, soft});
            top += metrics.height() + 1;
        }
    }
    return top;
}

double PageLayout::addLegend(double top) {
    std::vector<std::pair<std::string, const Curve*>> entries;
    for (const Curve& curve : m_spec.curves) {
        const bool repeats = !entries.empty() && entries.back().first == curve.name;
        if (m_spec.form != Form::HeatMap && !curve.name.empty() && !repeats) {
            entries.emplace_back(curve.name, &curve);
        }
    }
    for (const Guide& guide : m_spec.guides) {
        if (guide.inLegend) {
            entries.emplace_back(guide.label, nullptr);
        }
    }
    const std::size_t predictionEntry = entries.size();
    if (hasPredictions(m_spec)) {
        entries.emplace_back("predicted by the limit model", nullptr);
    }

    constexpr double keyWidth = 28;
    constexpr double rowHeight = 18;
    const QFont font = ChartStyle::font(tickPixels);
    const QFontMetricsF metrics(font);
    const double right = m_size.width() - margin;
    const double lowest = top + m_size.height() / 5;
    double x = margin;
    for (const auto& [text, curve] : entries) {
        const QString name =
            metrics.elidedText(qt(text), Qt::ElideRight, right - margin - keyWidth);
        if (x + keyWidth + metrics.horizontalAdvance(name) > right + 1) {
            x = margin;
            top += rowHeight;
        }
        if (top > lowest) {
            m_lines.push_back({QString("and %1 more").arg(entries.size() - m_keys.size()),
                               {x, top + 13},
                               font,
                               true});
            break;
        }
        m_keys.push_back({curve, {x + 11, top + 9}, m_keys.size() == predictionEntry});
        m_lines.push_back({name, {x + keyWidth, top + 13}, font, !curve || curve->muted});
        x += keyWidth + metrics.horizontalAdvance(name) + 18;
    }
    return entries.empty() ? top : top + rowHeight;
}

double PageLayout::addNotes() {
    const std::size_t first = m_lines.size();
    double height = addText(m_spec.method, ChartStyle::font(notePixels), true, 0, 4);
    for (const std::string& note : m_spec.notes) {
        const bool full = height > m_size.height() / 4;
        height = addText(full ? "More notes are in the run file." : note,
                         ChartStyle::font(notePixels), true, height, 4);
        if (full) {
            break;
        }
    }
    const double top = m_size.height() - 6 - height;
    for (std::size_t i = first; i < m_lines.size(); ++i) {
        m_lines[i].baseline.ry() += top;
    }
    return top;
}

void PageLayout::paint(QPainter& painter, const ChartStyle& style) const {
    for (const Line& line : m_lines) {
        painter.setFont(line.font);
        painter.setPen(line.soft ? style.softInk : style.ink);
        painter.drawText(line.baseline, line.text);
    }
    if (m_spec.form == Form::Empty) {
        return;
    }
    painter.setPen(style.ink);
    paintAxisTitles(painter);
    if (m_spec.form == Form::HeatMap) {
        paintColourScale(painter, style);
    }
    for (const LegendKey& key : m_keys) {
        const QLineF stroke(key.centre - QPointF(11, 0), key.centre + QPointF(11, 0));
        if (!key.curve) {
            painter.setPen(key.isPrediction ? ChartStyle::predictionPen(style.ink)
                                            : style.guidePen());
            painter.drawLine(stroke);
            continue;
        }
        const QColor colour = style.colourOf(*key.curve);
        painter.setPen(QPen(colour, 2));
        if (m_spec.form == Form::Lines) {
            painter.drawLine(stroke);
            painter.fillPath(ChartStyle::marker(key.curve->style, key.centre, 4), colour);
        } else {
            painter.fillRect(QRectF(key.centre - QPointF(11, 6), QSizeF(22, 12)), colour);
            painter.fillPath(ChartStyle::marker(key.curve->style, key.centre, 3), style.paper);
        }
    }
}

void PageLayout::paintAxisTitles(QPainter& painter) const {
    painter.setFont(ChartStyle::font(13));
    drawUpright(painter, m_spec.y.title, margin + 10, m_main.rect);
    const double bottom = std::max(m_main.rect.bottom(), m_variation.rect.bottom());
    painter.drawText(QPointF(m_main.rect.center().x() - widthOf(m_spec.x.title, 13) / 2,
                             bottom + tickPixels + 25),
                     qt(m_spec.x.title));
    if (!m_variation.rect.isEmpty()) {
        painter.setFont(ChartStyle::font(notePixels));
        drawUpright(painter, m_spec.variation.title, margin + 10, m_variation.rect);
    }
}

void PageLayout::paintColourScale(QPainter& painter, const ChartStyle& style) const {
    const QRectF bar(m_main.rect.right() + margin, m_main.rect.top(), scaleWidth,
                     m_main.rect.height());
    QLinearGradient gradient(bar.bottomLeft(), bar.topLeft());
    for (int stop = 0; stop <= 4; ++stop) {
        gradient.setColorAt(stop / 4.0, ChartStyle::heat(stop / 4.0));
    }
    painter.fillRect(bar, gradient);
    painter.setFont(ChartStyle::font(13));
    drawUpright(painter, m_spec.colour.title, m_size.width() - margin - 2, bar);
    painter.setFont(ChartStyle::font(tickPixels));
    painter.setPen(style.softInk);
    for (const Tick& tick : fittingTicks(m_spec.colour, bar.height(), false)) {
        const double y = bar.bottom() - m_spec.colour.fraction(tick.value) * bar.height();
        painter.drawLine(QPointF(bar.right(), y), QPointF(bar.right() + 3, y));
        painter.drawText(QPointF(bar.right() + 6, y + 4), qt(tick.label));
    }
}

} // namespace stridescope
