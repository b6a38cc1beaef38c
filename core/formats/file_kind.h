#pragma once

#include <string_view>

namespace stridescope {

constexpr const char* runFormat = "stridescope-run";
constexpr const char* recordingFormat = "stridescope-recording";
constexpr const char* figureFormat = "stridescope-figure";
constexpr const char* lessonFormat = "stridescope-lesson";

enum class FileKind { Runs, Recording, Figure, Lesson };

/// What a file says that it is, whatever else is wrong with it. Any other file is taken for runs.
FileKind kindOf(std::string_view bytes);

} // namespace stridescope
