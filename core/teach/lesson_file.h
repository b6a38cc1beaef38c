#pragma once

#include "core/teach/lesson.h"

namespace stridescope {

std::string lessonFileText(const Lesson& lesson, const Catalogue& catalogue);

/// Throws InputError, which names the place of the fault.
Lesson parseLesson(std::string_view bytes, const Catalogue& catalogue);
Lesson loadLesson(const std::filesystem::path& path, const Catalogue& catalogue);

} // namespace stridescope
