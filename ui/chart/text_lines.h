#pragma once

#include <QFont>
#include <QStringList>

namespace stridescope {

constexpr int tickPixels = 12;
constexpr int notePixels = 11;

double widthOf(const std::string& text, int pixels);
/// What does not fit in `mostLines` is replaced by an ellipsis.
QStringList wrapped(const QString& text, const QFont& font, double width, int mostLines);

} // namespace stridescope
