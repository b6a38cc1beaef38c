#pragma once

#include "tests/simulator/job.h"

namespace stridescope::simtest {

/// A kernel whose output does not depend on the order in which its threads run. Any change to what
/// a seed gives needs new hashes from a GPU.
Job randomKernel(std::uint64_t seed, bool hasWarps = true);

} // namespace stridescope::simtest
