#pragma once

#include "core/teach/exercise.h"

#include <filesystem>

// An exercise is one Markdown file, which may have a folder around it. docs/exercises.md defines
// it.

namespace stridescope {

bool namesExerciseFile(std::string_view path);

/// Throws InputError, which names the line of the fault.
Exercise parseExercise(std::string_view bytes, const std::string& id,
                       const std::filesystem::path& folder = {});
/// Takes the file, or a folder that has it as exercise.md.
Exercise loadExercise(const std::filesystem::path& path);

/// From the easiest to the hardest.
std::vector<Exercise> builtInExercises();
/// Takes the id of one of those, or the path of a file or a folder. Throws InputError.
Exercise exerciseNamed(const std::string& name);
/// The file of a built-in exercise, for a lecturer to begin with. Throws InputError.
std::string_view builtInExerciseText(const std::string& id);

} // namespace stridescope
