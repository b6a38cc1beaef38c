#pragma once

#include "core/model/text.h"

#include <QString>

namespace stridescope {

inline QString qt(std::string_view text) {
    return QString::fromStdString(printable(text));
}

/// For the places where Qt guesses at HTML and cannot be told not to, such as tooltips.
inline QString escaped(std::string_view text) {
    return "<qt>" + qt(text).toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

} // namespace stridescope
