#pragma once

#include "core/ptx/dwarf.h"

namespace stridescope::ptx {

/// For each of a debugger's labels, its function's name and the place of the next instruction.
using DebugLabels = std::map<std::string, std::pair<std::string, std::size_t>, std::less<>>;

/// Gives variables their types, functions their scopes, and instructions the scope that they stand
/// in. The functions must not have been arranged yet.
void addDeclarations(Module& module, const dwarf::Entries& entries, const DebugLabels& labels);

} // namespace stridescope::ptx
