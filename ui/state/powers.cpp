#include "ui/state/powers.h"

#include <QRegularExpression>
#include <QString>

namespace stridescope {

std::string raised(std::string_view text) {
    if (text.find('^') == std::string_view::npos) {
        return std::string(text);
    }
    // Code and the value of an option are matched too, so that they are passed over.
    static const QRegularExpression power(R"(`[^`]*`|--\w\S* \S+|(?<![\w.^])(2|10)\^(-?\d+)\b)");
    const QString plain = QString::fromUtf8(text.data(), std::ssize(text));
    QString result;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : power.globalMatch(plain)) {
        if (match.hasCaptured(2)) {
            result += plain.sliced(done, match.capturedEnd(1) - done);
            for (const QChar sign : match.capturedView(2)) {
                result += sign == '-' ? QChar(u'⁻') : QStringView(u"⁰¹²³⁴⁵⁶⁷⁸⁹")[sign.digitValue()];
            }
            done = match.capturedEnd();
        }
    }
    return (result + plain.sliced(done)).toStdString();
}

} // namespace stridescope
