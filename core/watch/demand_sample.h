#pragma once

#include "core/model/trace.h"
#include "core/simulate/program.h"

namespace stridescope::watch {

/// Some blocks that stand for a launch by themselves, of which one is run.
struct BusyBlocks {
    std::int64_t one = 0;
    std::int64_t count = 1;
};

/// Runs a sample of a launch's blocks as one compute unit would get them, and adds the launch's
/// demand and its mendings to the trace. It leaves the memory as it was. It adds nothing if no
/// sample could be run to its end. `check` is called now and then, and may throw.
void addDemand(const sim::Program& program, sim::Memory& memory, const Hardware& hardware,
               const std::function<void()>& check, Trace& trace,
               std::optional<BusyBlocks> only = {});

} // namespace stridescope::watch
