#pragma once

#include "core/ptx/module.h"

namespace stridescope::ptx {

/// For each instruction of a kernel, whether some threads of a block may run it more often than
/// others. It assumes that the kernel has no race, and that each function which it calls returns.
std::vector<bool> divergentParts(const Module& module, const Function& kernel);

/// Whether a thread can pass this instruction by only by leaving out the whole loop that holds it,
/// and that loop has one exit.
bool isOnMainPath(const Function& function, std::size_t instruction);

} // namespace stridescope::ptx
