#pragma once

#include "core/ptx/module.h"

namespace stridescope::ptx {

/// Whether it uses a function or a variable that only another module can define.
bool needsOthers(const Module& module);
/// Adds the others to a module, and leads whatever any of them only declares to its definition.
/// Where several have one name, each keeps its own, and a search finds the first module's.
void link(Module& module, const std::vector<const Module*>& others);

} // namespace stridescope::ptx
