#include "ui/chart/legend.h"

#include "ui/chart/text_lines.h"
#include "ui/state/strings.h"

#include <QPainter>

namespace stridescope {
namespace {

constexpr double keyWidth = 28;
constexpr double lineHeight = 15;
constexpr double rowGap = 3;
constexpr double columnGap = 16;

double textWidth(const QString& text) {
    return widthOf(text.toStdString(), tickPixels);
}

} // namespace

Legend::Legend(const PlotSpec& spec) : m_spec(&spec) {
    for (const Curve& curve : spec.curves) {
        const bool repeats = curve.muted && !m_entries.empty() && m_entries.back().curve->muted;
        if (spec.form != PlotSpec::Form::HeatMap && !curve.name.empty() && !repeats) {
            m_entries.push_back({qt(curve.name).simplified(), &curve});
        }
    }
    for (const Guide& guide : spec.guides) {
        if (guide.inLegend) {
            m_entries.push_back({qt(guide.label).simplified(), nullptr, &guide});
        }
    }
    if (spec.hasPredictions) {
        m_entries.push_back({"predicted by the limit model"});
    }
}

double Legend::widestEntry() const {
    double widest = 0;
    // No column holds more, and a plot may have thousands.
    for (std::size_t i = 0; i < std::min<std::size_t>(m_entries.size(), 60); ++i) {
        widest = std::max(widest, keyWidth + textWidth(m_entries[i].name) + 1);
    }
    return widest;
}

void Legend::place(const QRectF& room, Shape shape) {
    QRectF row(room.topLeft(), QSizeF(0, 0));
    for (m_placed = 0; m_placed < m_entries.size(); ++m_placed) {
        Entry& entry = m_entries[m_placed];
        entry.lines = wrapped(entry.name, ChartStyle::font(tickPixels), room.width() - keyWidth,
                              shape == Shape::Rows ? 2 : 4);
        if (entry.lines.size() == 2) {
            // "H100, / vector width 1" reads better than "H100, vector / width 1".
            const qsizetype cut = entry.lines[0].lastIndexOf(", ") + 1;
            const QString rest = entry.name.mid(cut + 1);
            if (cut > 0 && widthOf(rest.toStdString(), tickPixels) <= room.width() - keyWidth) {
                entry.lines = {entry.name.left(cut), rest};
            }
        }
        // Shortening a name must not take its label away.
        const QString origin = entry.curve ? qt(entry.curve->origin) : "";
        if (!entry.lines.join(' ').contains(origin)) {
            entry.lines << "(" + origin + ")";
        }
        QSizeF size(0, lineHeight * static_cast<double>(entry.lines.size()) + rowGap);
        for (const QString& line : entry.lines) {
            size.setWidth(std::max(size.width(), keyWidth + textWidth(line)));
        }
        if (m_placed > 0 &&
            (shape == Shape::Column || row.right() + columnGap + size.width() > room.right())) {
            row = {row.bottomLeft(), QSizeF(0, 0)};
        }
        entry.rect = {row.topRight() + QPointF(row.width() > 0 ? columnGap : 0, 0), size};
        if (entry.rect.bottom() > room.bottom()) {
            break;
        }
        row = row.united(entry.rect);
    }
    m_rest = {};
    if (!isComplete()) {
        const double height = (shape == Shape::Rows ? 1 : 2) * lineHeight;
        while (m_placed > 0 && m_entries[m_placed - 1].rect.bottom() > room.bottom() - height) {
            --m_placed;
        }
        m_rest = {room.left(), m_placed > 0 ? rect().bottom() : room.top(), room.width(), height};
    }
}

QRectF Legend::rect() const {
    QRectF all = m_rest;
    for (std::size_t i = 0; i < m_placed; ++i) {
        all = all.united(m_entries[i].rect);
    }
    return all;
}

const Curve* Legend::curveAt(QPointF position) const {
    for (std::size_t i = 0; i < m_placed; ++i) {
        if (m_entries[i].rect.contains(position)) {
            return m_entries[i].curve;
        }
    }
    return nullptr;
}

std::optional<QRectF> Legend::rectOf(int key) const {
    for (std::size_t i = 0; i < m_placed; ++i) {
        if (m_entries[i].curve && m_entries[i].curve->key() == key) {
            return m_entries[i].rect;
        }
    }
    return std::nullopt;
}

QString Legend::restText() const {
    QStringList origins;
    for (std::size_t i = m_placed; i < m_entries.size(); ++i) {
        origins << (m_entries[i].curve ? qt(m_entries[i].curve->origin).split(", ")
                                       : QStringList());
    }
    origins.removeAll("");
    origins.removeDuplicates();
    return QString("and %1 more").arg(m_entries.size() - m_placed) +
           (origins.empty() ? "" : " (including: " + origins.join(", ") + ")");
}

void Legend::paint(QPainter& painter, const ChartStyle& style) const {
    QFont font = ChartStyle::font(tickPixels);
    for (std::size_t i = 0; i < m_placed; ++i) {
        const Entry& entry = m_entries[i];
        if ((entry.curve && m_spec->withheld.contains(entry.curve->key())) ||
            (entry.guide && m_spec->isWithheld(*entry.guide))) {
            continue;
        }
        const bool hidden = entry.curve && entry.curve->hidden;
        font.setStrikeOut(hidden);
        painter.setFont(font);
        painter.setOpacity(hidden ? 0.45 : 1);
        paintKey(painter, entry, style);
        painter.setPen(entry.curve && !entry.curve->muted ? style.ink : style.softInk);
        QPointF baseline = entry.rect.topLeft() + QPointF(keyWidth, 13);
        for (const QString& line : entry.lines) {
            painter.drawText(baseline, line);
            baseline.ry() += lineHeight;
        }
    }
    painter.setOpacity(1);
    if (!isComplete()) {
        painter.setFont(ChartStyle::font(tickPixels));
        painter.setPen(style.softInk);
        painter.drawText(m_rest, Qt::TextWordWrap, restText());
    }
}

void Legend::paintKey(QPainter& painter, const Entry& entry, const ChartStyle& style) const {
    const QPointF centre = entry.rect.topLeft() + QPointF(11, 9);
    const QLineF stroke(centre - QPointF(11, 0), centre + QPointF(11, 0));
    if (entry.guide) {
        style.paintGuide(painter, stroke, m_spec->ownerOf(*entry.guide));
        return;
    }
    if (!entry.curve) {
        painter.setPen(ChartStyle::predictionPen(style.ink));
        painter.drawLine(stroke);
        return;
    }
    const QColor colour = style.colourOf(*entry.curve);
    if (m_spec->form == PlotSpec::Form::Lines) {
        painter.setPen(QPen(colour, 2, entry.curve->isPredicted ? Qt::DotLine : Qt::SolidLine));
        painter.drawLine(stroke);
        painter.fillPath(ChartStyle::marker(entry.curve->marker(), centre, 4), colour);
    } else {
        style.paintBar(painter, *entry.curve, QRectF(centre - QPointF(11, 6), QSizeF(22, 12)));
        painter.fillPath(ChartStyle::marker(entry.curve->marker(), centre, 3), style.paper);
    }
}

} // namespace stridescope
