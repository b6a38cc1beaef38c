#pragma once

#include "core/ptx/module.h"

namespace stridescope::ptx {

struct BasicBlock {
    std::size_t first = 0;
    std::size_t end = 0;
    std::vector<std::size_t> successors;
    std::vector<std::size_t> predecessors;
};

std::vector<BasicBlock> basicBlocksOf(const Function& function);

/// Lays a function out so that every branch goes forwards, except one at the end of each loop, and
/// nothing else stands inside a loop. Lanes that have diverged then meet again as early as they can
/// if those at the lowest address always run first. This is the method of thread frontiers (Diamos
/// and others, 2011). Code that cannot be reached is dropped.
void arrange(Function& function);

} // namespace stridescope::ptx
