#pragma once

#include "core/ptx/module.h"

namespace stridescope::ptx {

/// Gives accesses the widths that NVIDIA's assembler would. Neighbouring accesses to shared memory
/// become one where their alignment is certain, and a vector load leaves out a half that nothing
/// reads. `sharedOffsets` has the place of each shared variable.
void fitWidths(Function& function, const std::map<std::size_t, std::int64_t>& sharedOffsets);

} // namespace stridescope::ptx
