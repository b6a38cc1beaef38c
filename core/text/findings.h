#pragma once

#include "core/model/record.h"

#include <string>

namespace stridescope {

/// Whole sentences. A fitted line is worded from its figures, whichever version made the run.
std::string findingText(const RunRecord& record, const Finding& finding);

} // namespace stridescope
