#pragma once

#include "core/teach/exercise.h"

#include <stop_token>

// An exercise on its way to students, or to Gradescope. These throw InputError, DeviceError or
// OutputError.

namespace stridescope {

/// Makes a new folder with all that students may see of an exercise that has a folder.
void writeHandout(const Exercise& exercise, const std::filesystem::path& to);
/// With the exercise, its hidden cases and this copy of Stridescope, but with no solution. It also
/// throws Stopped.
void writeGradescopeZip(const Exercise& exercise, const std::filesystem::path& to,
                        const std::stop_token& stop);

} // namespace stridescope
