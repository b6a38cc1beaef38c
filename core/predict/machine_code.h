#pragma once

#include "core/model/demand.h"
#include "core/simulate/program.h"

// An estimate of the machine code that nvcc and its assembler would make of a launch's PTX.

namespace stridescope::predict {

/// One instruction of PTX.
struct Step {
    const ptx::Instruction* source = nullptr;
    UnitCounts cost;
    double latency = 0;     ///< In cycles. That of an access is added when its memory is known.
    std::size_t target = 0; ///< Of a branch, or of the jump that it only skips.
    /// A short branch becomes predicates, so this is issued whenever that step is.
    std::optional<std::size_t> issuedWith;
    bool isUniform = false;     ///< All lanes of a warp have the same address or condition.
    bool isInRegisters = false; ///< The private array that it accesses.
    bool beginsRegion = false;  ///< The assembler moves no instruction past its start.
};

struct Loop {
    std::size_t first = 0;
    std::size_t last = 0; ///< The branch that goes back.
    /// Where it has one exit, and whole numbers decide that: the branch and the comparison.
    std::optional<std::pair<std::size_t, std::size_t>> exit;
    bool leavesIfTaken = false;
    int unrolled = 1;          ///< How many of its rounds nvcc would overlap.
    bool hasRemainder = false; ///< It does not know how many there are, so a few run one by one.
};

struct MachineCode {
    explicit MachineCode(const sim::Program& program);

    std::vector<Step> steps; ///< Those of all functions, in turn.
    std::vector<std::size_t> stepOfOp;
    std::vector<Loop> loops; ///< An inner one comes before the one around it.
    std::int64_t registers = 0;
    std::size_t mostNames = 0; ///< Of registers in PTX, in any function.
};

/// What an instruction costs by itself. `isSteady` says that its second source does not change in
/// its loop. In instruction_costs.cpp.
Step stepFor(const ptx::Instruction& each, bool isSteady);

} // namespace stridescope::predict
