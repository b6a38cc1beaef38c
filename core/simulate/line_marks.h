#pragma once

#include "core/simulate/program.h"

namespace stridescope::sim {

/// What an instruction means to someone who follows the source line by line.
struct LineMark {
    /// Stands for its file and line. A library's instruction has 0, and a jump that of its target.
    std::int64_t line = 0;
    /// The same, or else that of the next instruction in its function that has one.
    std::int64_t comingLine = 0;
    bool isJump = false;
    bool reads = false;  ///< From an array.
    bool writes = false; ///< To an array or a named variable. A barrier counts too.
    /// It is a branch around the rest of its line, which writes.
    bool guards = false;
    /// Without it, a loop that stands on one line would be a single step.
    bool beginsStep = false;
    bool endsLoop = false; ///< It is a branch, which is taken when that happens.
};

/// One for each of the program's Ops.
std::vector<LineMark> lineMarksOf(const Program& program);

} // namespace stridescope::sim
