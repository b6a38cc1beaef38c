#pragma once

#include "ui/block/sketch.h"

namespace stridescope {

/// Paints a row of lanes for each warp, and their legend, at the top of `area`. It takes that room
/// away.
void paintWarps(Sketch& sketch, QRectF& area);

} // namespace stridescope
