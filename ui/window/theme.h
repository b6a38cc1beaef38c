#pragma once

#include <QString>

namespace stridescope {

/// "light" or "dark". Anything else is the desktop's own palette.
void applyTheme(const QString& name);

} // namespace stridescope
