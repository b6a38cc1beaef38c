#pragma once

#include "core/generate/device_program.h"

namespace stridescope::generate {

/// Whether its own instructions give the same result in any order of the threads, and to the last
/// bit on this device as in the simulator.
bool isExact(const ptx::Function& function, const Target& target);

} // namespace stridescope::generate
