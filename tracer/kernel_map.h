#pragma once

#include "tracer/probe.h"

#include <unordered_map>

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

namespace stridescope::probe {

/// What the plug-in must know of one instruction.
struct Step {
    enum class Kind {
        Plain,
        EntersLoop,
        TestsLoop,
        RepeatsLoop,
        Barrier,
        Fence,
        GroupId,
        GroupCount,
        GlobalId,
        GlobalSize
    };

    Kind kind = Kind::Plain;
    Site site;
    std::size_t loops = 0;     ///< How many are around it, with one that it enters.
    bool leavesIfTrue = false; ///< For the comparison that is the only way out of a loop.
    float weight = 0;          ///< About how many of a GPU's instructions it becomes.
};

using KernelMap = std::unordered_map<const llvm::Instruction*, Step>;

/// Covers every function of the kernel's program.
KernelMap mapOf(const llvm::Function& kernel);

/// As Probe::optimised.
std::string optimisedBinary(const std::string& binary);

} // namespace stridescope::probe
