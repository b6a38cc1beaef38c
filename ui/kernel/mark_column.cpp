#include "ui/kernel/mark_column.h"

#include "ui/kernel/code_view.h"

#include <QHelpEvent>
#include <QPainter>
#include <QTextBlock>
#include <QToolTip>
#include <set>

namespace stridescope {
namespace {

constexpr double padding = 5;
constexpr double gap = 3;

/// A sign says the same as the colour, for readers who cannot tell them apart.
std::pair<QColor, QString> lookOf(LineMark::Tone tone) {
    constexpr std::array<std::pair<QRgb, const char*>, 5> looks{
        {{0x808080, ""}, {0x009E73, "✓ "}, {0xE6B800, "△ "}, {0xE66A00, "▲ "}, {0xE53935, "✕ "}}};
    const auto [colour, sign] = looks.at(static_cast<std::size_t>(tone));
    return {QColor(colour), sign};
}

} // namespace

MarkColumn::MarkColumn(CodeView& view) : QWidget(&view), m_view(view) {
    setObjectName("marks");
    setMouseTracking(true);
}

void MarkColumn::showNotes(const LineNotes& notes, LineMark::Tone least, const QString& file) {
    QTextCharFormat tint;
    tint.setBackground(QColor(0xE5, 0x39, 0x35, 60));
    tint.setProperty(QTextFormat::FullWidthSelection, true);
    QList<QTextEdit::ExtraSelection> tints;
    std::set<std::pair<int, QString>> faults;
    m_marks.clear();
    for (int row = 0; row < notes.rowCount(); ++row) {
        const QModelIndex index = notes.index(row);
        if (index.data(LineNotes::FileRole).toString() != file) {
            continue;
        }
        const LineMark mark{index.data(LineNotes::LineRole).toInt(),
                            static_cast<LineMark::Tone>(index.data(LineNotes::ToneRole).toInt()),
                            index.data(LineNotes::MarkRole).toString(),
                            index.data(LineNotes::BriefRole).toString(),
                            index.data(Qt::ToolTipRole).toString(),
                            index.data(LineNotes::ChosenRole).toBool(),
                            index};
        const QTextBlock block = m_view.document()->findBlockByNumber(mark.line - 1);
        // Two races on one line need only one mark, which leaves room for the others.
        if (mark.tone == LineMark::Tone::Fault &&
            !faults.emplace(mark.line, index.data(LineNotes::MarkRole).toString()).second) {
            continue;
        }
        if (block.isValid() && mark.tone >= least &&
            !(mark.text.isEmpty() && index.data(LineNotes::FindingRole).toBool())) {
            m_marks.emplace_back(QTextCursor(block), mark);
        }
        if (block.isValid() && mark.tone == LineMark::Tone::Fault) {
            tints.append({QTextCursor(block), tint});
        }
    }
    std::ranges::stable_sort(m_marks, std::greater(),
                             [](const auto& each) { return each.second.tone; });
    m_view.setExtraSelections(tints);
    setCurrent(true);
}

void MarkColumn::setCurrent(bool current) {
    m_current = current;
    update();
}

std::vector<MarkColumn::Placed> MarkColumn::placed() const {
    const QFontMetricsF metrics(font());
    std::map<int, std::vector<const LineMark*>> lines;
    for (const auto& [cursor, mark] : m_marks) {
        lines[cursor.blockNumber()].push_back(&mark);
    }
    std::vector<Placed> all;
    m_view.forEachLineInView([&](int number, const QRectF& area) {
        const double height = m_view.fontMetrics().lineSpacing();
        const std::vector<const LineMark*>& marks = lines[number - 1];
        QPointF at(gap, area.top());
        for (const LineMark* mark : marks) {
            // A line that is wrapped has room for a full mark in each of its rows.
            const bool hasOwnRow = mark == marks.front() || at.y() + 1.9 * height < area.bottom();
            at = hasOwnRow && mark != marks.front() ? QPointF(gap, at.y() + height) : at;
            const bool isShort = !hasOwnRow || (mark->tone == LineMark::Tone::Good &&
                                                marks.size() > 1 && area.height() < 1.9 * height);
            const QString whole = lookOf(mark->tone).second + (isShort ? mark->brief : mark->text);
            const QString text =
                metrics.elidedText(whole, Qt::ElideRight, width() - at.x() - 2 * padding - 1);
            // The start of a name could be that of any array.
            if (text.size() > 2 && (text == whole || hasOwnRow)) {
                all.push_back({*mark, text,
                               QRectF(at, QSizeF(metrics.horizontalAdvance(text) + 2 * padding,
                                                 height - 1))});
                at.rx() += all.back().rect.width() + gap;
            }
        }
    });
    return all;
}

void MarkColumn::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), palette().alternateBase());
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setOpacity(m_current ? 1 : 0.4);
    for (const auto& [mark, text, rect] : placed()) {
        QColor fill = lookOf(mark.tone).first;
        fill.setAlpha(mark.tone >= LineMark::Tone::Fair ? 95 : 45);
        painter.setPen(mark.isChosen ? QPen(palette().text(), 1.2) : Qt::NoPen);
        painter.setBrush(fill);
        painter.drawRoundedRect(rect.adjusted(0, 0.6, 0, 0), 4, 4);
        painter.setPen(palette().color(QPalette::Text));
        painter.drawText(rect, Qt::AlignCenter | Qt::TextDontClip, text);
    }
}

std::optional<LineMark> MarkColumn::markAt(QPointF position) const {
    for (const Placed& each : placed()) {
        if (each.rect.contains(position)) {
            return each.mark;
        }
    }
    return std::nullopt;
}

bool MarkColumn::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return QWidget::event(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), markAt(help->pos()).value_or(LineMark{}).tip, this);
    return true;
}

void MarkColumn::mouseMoveEvent(QMouseEvent* event) {
    setCursor(markAt(event->position()).value_or(LineMark{}).tone != LineMark::Tone::Plain
                  ? Qt::PointingHandCursor
                  : Qt::ArrowCursor);
}

void MarkColumn::mousePressEvent(QMouseEvent* event) {
    if (const std::optional<LineMark> mark = markAt(event->position());
        mark && mark->index.isValid()) {
        Q_EMIT chosen(mark->index);
    }
}

} // namespace stridescope
