#pragma once

#include "core/model/record.h"

namespace stridescope {

/// How a run was measured, in the sentences of a lab report.
std::string methodsParagraph(const RunRecord& record);

} // namespace stridescope
