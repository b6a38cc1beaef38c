#pragma once

#include "core/model/strings.h"
#include "ui/state/terms_choice.h"

#include <QString>

namespace stridescope {

/// In the terms that the user has chosen.
inline QString qt(std::string_view text) {
    return QString::fromStdString(printable(inTerms(text, chosenTerms())));
}

/// For rich text of our own, in which the user's words must stay words.
inline QString html(std::string_view text) {
    return qt(text).toHtmlEscaped().replace('\n', "<br>");
}

/// For the places where Qt guesses at HTML and cannot be told not to, such as tooltips.
inline QString escaped(std::string_view text) {
    return "<qt>" + html(text) + "</qt>";
}

} // namespace stridescope
