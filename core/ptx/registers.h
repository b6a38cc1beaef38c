#pragma once

#include "core/ptx/module.h"

namespace stridescope::ptx {

/// How each register of a function is used.
struct RegisterUse {
    int reads = 0;
    int writes = 0;
    std::size_t writer = 0; ///< The last instruction that writes it.
};

std::vector<RegisterUse> usesOf(const Function& function);

/// The registers whose values may be needed again after this instruction.
std::vector<std::size_t> liveAcross(const Function& function, std::size_t instruction);

/// Places for a function's registers, in words. Those that are never needed at once share a place,
/// which keeps a warp's registers in the processor's first cache.
struct Allocation {
    std::vector<std::uint32_t> firstWords;
    std::uint32_t words = 0;
    /// Those that may be read before they are written take the words below this.
    std::uint32_t unsetWords = 0;
};

Allocation allocate(const Function& function);

} // namespace stridescope::ptx
