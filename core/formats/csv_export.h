#pragma once

#include "core/model/record.h"

namespace stridescope {

/// One row for each point, under the run file's keys.
std::string csvText(const RunRecord& record);

} // namespace stridescope
