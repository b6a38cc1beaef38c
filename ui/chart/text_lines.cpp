#include "ui/chart/text_lines.h"

#include "ui/chart/chart_style.h"
#include "ui/state/strings.h"

#include <QFontMetricsF>
#include <QRegularExpression>
#include <QTextLayout>

namespace stridescope {

double widthOf(const std::string& text, int pixels) {
    return QFontMetricsF(ChartStyle::font(pixels)).horizontalAdvance(qt(text));
}

QStringList wrapped(const QString& text, const QFont& font, double width, int mostLines) {
    QStringList lines;
    // A number stays on the same line as its unit, and never ends the text on a line of its own.
    static const QRegularExpression unbroken(R"((?<=\d) (?=[KMGT]i?B)|(?<=[⁰¹²³⁴-⁹]) | (?=\d+$))");
    QTextLayout layout(QString(text).replace(unbroken, QChar(QChar::Nbsp)), font);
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

} // namespace stridescope
