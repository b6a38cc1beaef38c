#include "ui/block/sketch.h"

#include "ui/state/strings.h"

#include <QFontDatabase>

namespace stridescope {

Sketch::Sketch(QPainter& on, const BlockModel& of, bool isDark)
    : painter(on), model(of), style(isDark), read(isDark ? 0x1D4763 : 0xCDE8F8),
      readEdge(isDark ? 0x7CC4F0 : 0x0072B2), written(isDark ? 0xC9D2FF : 0x27357E),
      wrong(isDark ? 0x6B1F1F : 0xFFD0CC), marked(isDark ? 0x4D4218 : 0xFFF0B8) {}

void Sketch::paragraph(QRectF& area, const std::string& text, int pixels, bool bold,
                       const QColor& behind) const {
    if (text.empty()) {
        return;
    }
    const double padding = behind.isValid() ? 4 : 0;
    const QRectF inner = area.adjusted(padding, padding, -padding, 0);
    painter.setFont(ChartStyle::font(pixels, bold));
    const double height =
        QFontMetricsF(painter.font()).boundingRect(inner, Qt::TextWordWrap, qt(text)).height() +
        2 * padding;
    if (behind.isValid()) {
        painter.fillRect(QRectF(area.topLeft(), QSizeF(area.width(), height)), behind);
    }
    painter.setPen(style.ink);
    painter.drawText(inner, Qt::TextWordWrap, qt(text));
    area.setTop(area.top() + height + 4);
}

void Sketch::label(const QRectF& rect, const QString& text, int pixels, Qt::Alignment alignment,
                   const QColor& colour) const {
    painter.setFont(ChartStyle::font(pixels));
    painter.setPen(colour);
    painter.drawText(rect, static_cast<int>(alignment | Qt::AlignVCenter) | Qt::TextDontClip, text);
}

QFont codeFont(int pixels, bool bold) {
    static const QFont fixed = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    QFont font = fixed;
    font.setPixelSize(pixels);
    font.setBold(bold);
    font.setHintingPreference(QFont::PreferNoHinting);
    return font;
}

} // namespace stridescope
