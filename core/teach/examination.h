#pragma once

#include "core/execute/executor.h"
#include "core/teach/exercise.h"
#include "core/trace/attendance.h"

// Runs a solution, and says what it does. It gives no marks.

namespace stridescope {

struct Examination {
    std::string fault; ///< Why the solution is not correct, or empty.
    std::string hint;  ///< For that fault.
    Measured measured;
    /// For a measure, the access or the times that explain it, in a sentence.
    std::map<Measure, std::string> details;

    bool isCorrect() const { return fault.empty(); }
};

/// Checks a solution in the simulator. The data follows from its text and `salt`, so it is new
/// after every change, and the same on every machine. Throws NoCompiler or Stopped.
Examination examine(const Exercise& exercise, const Source& solution, std::int64_t salt = 0,
                    const Attendance& attendance = {});

/// Adds the speed-up of a correct solution over the reference, or the reason why there is none.
/// Both run on a real device at the full size. Throws Stopped.
void timeAgainstReference(Examination& examination, const Exercise& exercise,
                          const Source& solution, Executor& executor, int device,
                          std::int64_t salt = 0, const std::stop_token& stop = {});

} // namespace stridescope
