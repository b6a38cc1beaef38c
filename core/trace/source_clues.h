#pragma once

#include "core/model/diagnostic.h"

namespace stridescope {

/// Completes faults with what only the source tells: the name of a work-item's own variable, and
/// whether an index leaves its array or only a row. Drops those that the source acquits.
void applySourceClues(std::vector<Diagnostic>& faults, const std::vector<Source::File>& files);

} // namespace stridescope
