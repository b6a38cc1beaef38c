#pragma once

#include "ui/state/preferences.h"

namespace stridescope {

void applyTheme(Theme theme);

} // namespace stridescope
