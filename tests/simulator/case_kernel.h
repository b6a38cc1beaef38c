#pragma once

#include "tests/simulator/job.h"

#include <string_view>

namespace stridescope::simtest {

/// Puts a kernel around "sources : results : PTX". The declarations stand outside that kernel.
Job caseKernel(std::string_view text, const std::string& declarations);

} // namespace stridescope::simtest
