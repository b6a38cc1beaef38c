#pragma once

#include "core/model/catalogue.h"

namespace stridescope {

/// Holds the figures of a run that was read from a file against its own samples, and against its
/// device. A point whose samples contradict it gets their figures, a flag, and a note on the run.
void checkFigures(RunRecord& record, const Catalogue& catalogue);

} // namespace stridescope
