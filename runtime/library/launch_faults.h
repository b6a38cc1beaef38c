#pragma once

#include "core/watch/watched_launch.h"
#include "runtime/library/gpu.h"

namespace stridescope::runtime {

/// Reports what a launch has done wrong, each fault on the line that it comes from. `names` are
/// those of the kernel's parameters.
void reportFaults(const sim::Launch& launch, const std::vector<std::string>& names,
                  const Trace& trace, const watch::Ending& ending);

/// An argument as a number of up to eight bytes. Anything larger gives 0.
std::uint64_t bitsOf(const sim::Argument& argument);

} // namespace stridescope::runtime
