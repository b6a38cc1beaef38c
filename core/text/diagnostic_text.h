#pragma once

#include "core/model/diagnostic.h"

namespace stridescope {

/// What is wrong and what mends it, without the place.
std::string whatText(const Diagnostic& diagnostic);
/// "Line 9: ..."
std::string diagnosticText(const Diagnostic& diagnostic);
/// "Work-item 3 of work-group 0 reads"
std::string deedText(const Deed& deed);
/// "n = 64, TILE = 8", without the values that `except` has too.
std::string differingValues(const Params& params, const Params& except);

} // namespace stridescope
