#pragma once

#include "core/teach/lesson.h"

namespace stridescope {

std::string lessonFileText(const Lesson& lesson);

/// Throws InputError, which names the place of the fault.
Lesson parseLesson(std::string_view bytes);
Lesson loadLesson(const std::filesystem::path& path);

/// Whether a file says that it is a lesson, however broken the rest of it may be.
bool isLessonFile(const std::filesystem::path& path);

} // namespace stridescope
