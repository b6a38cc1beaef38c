#include "ui/chart/page_layout.h"

#include "ui/state/strings.h"

#include <QPainter>
#include <QtMath>

#include <cmath>

namespace stridescope {
namespace {

using Form = PlotSpec::Form;

constexpr double margin = 12;
constexpr double axisTitleRoom = 24;
constexpr double xAxisRoom = 40;
constexpr double scaleWidth = 14;
constexpr double panelGap = 12;
constexpr double longestName = 120;

double widestLabel(const Axis& axis) {
    double widest = 0;
    for (const Tick& tick : axis.ticks) {
        widest = std::max(widest, widthOf(tick.label, tickPixels));
    }
    return widest;
}

bool holdsNames(const Axis& axis) {
    return axis.parameter && axis.parameter->kind == Kind::Choice;
}

/// A reader can guess a number that is left out, but not a name, so crowded names are slanted.
/// Gives the angle in radians, or 0.
double slantFor(const Axis& axis, double length, double roomAtLeft) {
    const double slot = length / (axis.max - axis.min);
    if (!holdsNames(axis) || slot < tickPixels ||
        fittingTicks(axis, length, true).size() == axis.ticks.size()) {
        return 0;
    }
    double slant = std::asin(std::clamp((tickPixels + 2) / slot, 0.5, 1.0));
    for (const Tick& tick : axis.ticks) {
        const double room = roomAtLeft + std::max(axis.fraction(tick.value), 0.0) * length;
        slant = std::max(slant, std::acos(std::min(room / widthOf(tick.label, tickPixels), 1.0)));
    }
    return slant;
}

void drawUpright(QPainter& painter, const std::string& title, double x, const QRectF& beside) {
    painter.save();
    painter.translate(x, beside.center().y());
    painter.rotate(-90);
    const QString text = qt(title);
    // Beside a low panel it would run into its neighbours.
    const double excess =
        QFontMetricsF(painter.font()).horizontalAdvance(text) / (beside.height() + panelGap - 2);
    painter.setFont(
        ChartStyle::font(std::max(8, qFloor(painter.font().pixelSize() / std::max(excess, 1.0)))));
    const QFontMetricsF metrics(painter.font());
    const QString shown = metrics.elidedText(text, Qt::ElideRight, 1.5 * beside.height() + 40);
    painter.drawText(QPointF(-metrics.horizontalAdvance(shown) / 2, 0), shown);
    painter.restore();
}

/// As many whole sentences as fit on two lines.
std::string briefNotes(const std::vector<std::string>& notes, const QFont& font, double width) {
    const std::string whole = joined(notes, " ");
    std::string text = whole;
    for (std::size_t end = whole.rfind(". ");
         end != std::string::npos && end > 0 && wrapped(qt(text), font, width, 3).size() > 2;
         end = whole.rfind(". ", end - 1)) {
        text = whole.substr(0, end) + ". (More under “Method and notes”.)";
    }
    return text;
}

} // namespace

std::vector<Tick> fittingTicks(const Axis& axis, double length, bool horizontal) {
    const double widest = widestLabel(axis);
    const auto needed = [&](const Tick& one, const Tick& next) {
        if (!holdsNames(axis)) {
            return horizontal ? widest + 9 : tickPixels + 7.0;
        }
        return horizontal
                   ? (widthOf(one.label, tickPixels) + widthOf(next.label, tickPixels)) / 2 + 9
                   : tickPixels + 1.0;
    };
    for (std::size_t every = 1;; ++every) {
        std::vector<Tick> kept;
        bool fits = true;
        for (std::size_t i = 0; i < axis.ticks.size() && fits; i += every) {
            fits =
                kept.empty() ||
                (axis.fraction(axis.ticks[i].value) - axis.fraction(kept.back().value)) * length >=
                    needed(kept.back(), axis.ticks[i]);
            kept.push_back(axis.ticks[i]);
        }
        if (fits) {
            return kept;
        }
    }
}

PageLayout::PageLayout(const PlotSpec& spec, QSizeF size)
    : m_spec(spec), m_size(size), m_legend(spec) {
    if (spec.form == Form::Empty) {
        const QFont font = ChartStyle::font(15);
        addText(spec.title, font, true, size.height() / 2 - 30, 6);
        for (Line& line : m_lines) {
            line.baseline.setX((size.width() - QFontMetricsF(font).horizontalAdvance(line.text)) /
                               2);
        }
        return;
    }
    const bool isNarrow = size.width() < 560;
    double top = addText(spec.title, ChartStyle::font(isNarrow ? 14 : 16, true), false, 8, 2);
    // In the window the sliders show the same values, so a low chart can do without them.
    if (!spec.hasBriefNotes || size.height() >= 360) {
        top = addText(spec.subtitle, ChartStyle::font(tickPixels), true, top + 1, 3);
    }
    const QRectF room(margin, top + 3, size.width() - 2 * margin, addNotes() - top - 3);

    m_legend.place(
        {room.topLeft(), QSizeF(room.width(), size.height() / (spec.hasBriefNotes ? 6 : 4))},
        Legend::Shape::Rows);
    placePanels(room.adjusted(0, m_legend.rect().height(), 0, 0));
    // A legend of several rows moves to the side before it squeezes the curves.
    const bool squeezes = m_main.rect.height() < size.height() / 2 && m_legend.rect().height() > 20;
    if ((squeezes || !m_legend.isComplete()) && !isNarrow) {
        const double width = std::min(m_legend.widestEntry(), 0.29 * size.width());
        placePanels(room.adjusted(0, 0, -width, 0));
        m_legend.place({QPointF(room.right() - width, m_main.rect.top()), room.bottomRight()},
                       Legend::Shape::Column);
    }
}

void PageLayout::placePanels(const QRectF& room) {
    const PlotSpec& spec = m_spec;
    const bool heatMap = spec.form == Form::HeatMap;
    double labels =
        axisTitleRoom + std::max({widestLabel(spec.y), widestLabel(spec.variation), 24.0});
    for (const Flag& flag : spec.flagRows) {
        labels = std::max(labels, widthOf(flag.word, 10));
    }
    const double lastLabel =
        spec.x.ticks.empty() ? 0 : widthOf(spec.x.ticks.back().label, tickPixels);
    const double right = heatMap
                             ? margin + scaleWidth + widestLabel(spec.colour) + axisTitleRoom + 6
                             : std::clamp(lastLabel / 2, margin, 20.0);
    const double left = room.left() + labels;
    const double width = std::max(room.right() - right - left, 40.0);

    m_flagRows = {left, room.top() + (spec.markers.empty() ? 6 : 17), width,
                  flagRowHeight * static_cast<double>(spec.flagRows.size())};
    // The label of the highest tick may reach above the plot.
    const double top = m_flagRows.bottom() + (spec.flagRows.empty() ? 0 : 4);
    m_slant = slantFor(spec.x, width, left - 2);
    m_slantRoom =
        m_slant > 0
            ? std::max(std::min(widestLabel(spec.x), longestName) * std::sin(m_slant) - 4, 0.0)
            : 0;
    const double height = std::max(room.bottom() - xAxisRoom - m_slantRoom - top, 60.0);
    const bool onePanel = heatMap || spec.variation.title.empty();
    // The variation gives way until the curves have half of the page.
    const double spare = height - panelGap - m_size.height() / 2 - 1;
    const double lower =
        onePanel ? 0
                 : std::clamp(std::min(height * 0.12, spare), std::min(40.0, height / 3), 110.0);
    m_main = {{left, top, width, height - (onePanel ? 0 : lower + panelGap)}, &spec.x, &spec.y};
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

double PageLayout::addNotes() {
    const std::size_t first = m_lines.size();
    const QFont font = ChartStyle::font(notePixels);
    double height =
        m_spec.hasBriefNotes
            ? addText(briefNotes(m_spec.notes, font, m_size.width() - 2 * margin), font, true, 0, 2)
            : addText(m_spec.method, font, true, 0, 4);
    for (std::size_t i = 0; i < m_spec.notes.size() && !m_spec.hasBriefNotes; ++i) {
        // No figure may lose the note on its flags.
        const bool full = height > m_size.height() / 4 && i >= 3;
        height = addText(full ? "More notes are in the run file." : m_spec.notes[i], font, true,
                         height, 6);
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
    if (slantsNames()) {
        paintSlantedNames(painter, style);
    }
    if (m_spec.form == Form::HeatMap) {
        paintColourScale(painter, style);
    }
    m_legend.paint(painter, style);
}

void PageLayout::paintAxisTitles(QPainter& painter) const {
    painter.setFont(ChartStyle::font(13));
    drawUpright(painter, m_spec.y.title, margin + 10, m_main.rect);
    const double bottom = std::max(m_main.rect.bottom(), m_variation.rect.bottom());
    const QFontMetricsF metrics(painter.font());
    const double middle = m_main.rect.center().x();
    const QString title = metrics.elidedText(qt(m_spec.x.title), Qt::ElideRight,
                                             2 * std::min(middle, m_size.width() - middle));
    painter.drawText(QPointF(middle - metrics.horizontalAdvance(title) / 2,
                             bottom + m_slantRoom + xAxisRoom - 6),
                     title);
    if (!m_variation.rect.isEmpty()) {
        painter.setFont(ChartStyle::font(notePixels));
        // There is room beside the labels of the x axis.
        drawUpright(painter, m_spec.variation.title, margin + 10,
                    m_variation.rect.adjusted(0, 0, 0, 16));
    }
}

void PageLayout::paintSlantedNames(QPainter& painter, const ChartStyle& style) const {
    const QFontMetricsF metrics(ChartStyle::font(tickPixels));
    const double bottom = std::max(m_main.rect.bottom(), m_variation.rect.bottom());
    for (const Tick& tick : m_spec.x.ticks) {
        const QString name = metrics.elidedText(qt(tick.label), Qt::ElideMiddle, longestName);
        painter.save();
        painter.setFont(ChartStyle::font(tickPixels));
        painter.setPen(style.softInk);
        painter.translate(m_main.at(tick.value, m_spec.y.min).x(), bottom + 10);
        painter.rotate(-qRadiansToDegrees(m_slant));
        painter.drawText(QPointF(-metrics.horizontalAdvance(name), 4), name);
        painter.restore();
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
