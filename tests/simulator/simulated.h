#pragma once

#include "tests/simulator/job.h"

namespace stridescope::simtest {

/// Throws std::exception if the simulator refuses the kernel or finds a fault in it.
Words simulated(const Job& job, bool usesVectors);

} // namespace stridescope::simtest
