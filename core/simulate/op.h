#pragma once

#include "core/model/diagnostic.h"
#include "core/ptx/module.h"
#include "core/simulate/lanes.h"

namespace stridescope::sim {

struct Op;
struct Warp;
class Meeting;

/// Where an operand is: in the frame of its function, or among the program's constants.
struct Ref {
    std::uint32_t row = 0;
    bool isInFrame = false;
    std::uint8_t rows = 0;
    std::uint8_t bytes = 0; ///< Of a register. A predicate has none.
};

/// An instruction's use of memory.
struct Site {
    std::size_t number = 0;
    const ptx::Instruction* source = nullptr;
    ptx::Space space = ptx::Space::Generic;
    Motion motion = Motion::Read;
    int bytes = 4;
    int elementBytes = 4;
    bool isVolatile = false;
    bool isAtomic = false;
    bool isForBlock = false; ///< It is atomic only among the threads of one block.
    bool releases = false;

    bool isAtomicIn(bool shared) const { return isAtomic || (isVolatile && !shared); }
    /// The place of the access that this byte of it came from.
    const ptx::Place& placeOf(std::int64_t byte) const {
        return source->merged.empty() ? source->place : source->merged[byte / elementBytes];
    }
};

enum class Rounding { Nearest, Zero, Down, Up, NearestAway };

/// How an operand that nothing has set passes into a result.
enum class Spread {
    Mixes,   ///< From its lowest unset bit upwards.
    Copies,  ///< Row by row.
    Selects, ///< Only from the operand that is chosen.
    Masks,   ///< Only into the bits that depend on its unset bits.
    Shifts,  ///< The same, where an operand that begins with an unset bit is no padding.
    Decides, ///< Its first operand must be set. The instruction does the rest itself.
    Own
};

using Handler = void (*)(Warp&, const Op&);
using Numbers = std::array<std::uint64_t, 4>;
/// For one lane. It gives a number for each result.
using Scalar = std::array<std::uint64_t, 2> (*)(const Op&, const Numbers&);

/// An instruction that is ready to run.
struct Op {
    Handler run = nullptr;
    std::uint32_t weight = 1; ///< About how many instructions a GPU needs for it.
    std::uint32_t flops = 0;  ///< Of one lane.
    std::int32_t target = 0;
    std::array<Ref, 4> out;
    std::array<Ref, 17> in; ///< The largest product of matrices has the most.
    int outs = 0;
    int ins = 0;
    Spread spread = Spread::Mixes;
    int mode = 0; ///< Each family has its own meaning for it.
    std::int64_t offset = 0;
    const Site* site = nullptr;
    ptx::Type type;
    ptx::Type from;
    Rounding rounding = Rounding::Nearest;
    bool flushes = false;
    bool saturates = false;
    bool negates = false; ///< Its predicate.
    Scalar scalar = nullptr;
    void (*together)(Meeting&) = nullptr;
    const ptx::Instruction* source = nullptr;
};

/// Ends a launch before its time.
struct Halt {
    Diagnostic reason;
};

/// The result may depend on the order of the blocks, so they must run one after another.
struct NeedsOrder {};

} // namespace stridescope::sim
