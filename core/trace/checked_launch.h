#pragma once

#include "core/watch/watched_launch.h"

namespace stridescope {

/// Runs a launch with every check, and adds it to the trace. An optimiser hides unset variables,
/// drops loads that nothing needs, joins barriers and leaves no sign of a call. So `unoptimised` is
/// what watch::tryOut has seen of a build without one, or it is empty.
watch::Ending runChecked(const sim::Program& program, sim::Memory& memory, watch::Rules rules,
                         Trace unoptimised, const std::vector<Source::File>& files, Trace& trace);

} // namespace stridescope
