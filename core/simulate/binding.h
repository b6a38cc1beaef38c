#pragma once

#include "core/simulate/program.h"

// What is settled before a launch is decoded.

namespace stridescope::sim {

/// Lays out the program's shared memory, and fills in its routines. In them every argument, every
/// size of the launch and every address of a variable has become a number. Throws Halt.
void bindLaunch(Program& program, Memory& memory);

/// Throws Halt if the launch is past one of CUDA's limits.
void checkLimits(const Program& program, const ptx::Function& kernel);

/// Works out which arrays a decoded program may write, and in what pieces it uses each.
void findArrayUses(Program& program, Memory& memory);
/// Changes modifiers, so that the checks take common idioms for what they are. In idioms.cpp.
void markIdioms(ptx::Function& function);

} // namespace stridescope::sim
