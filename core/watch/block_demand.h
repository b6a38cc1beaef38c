#pragma once

#include "core/watch/counts.h"

namespace stridescope::watch {

/// What a launch asks of a GPU if all its blocks are like this one.
Demand demandFrom(const BlockSample& sample, const sim::Program& program,
                  const Assumptions& assumed, std::int64_t fetchBytes);

} // namespace stridescope::watch
