#pragma once

#include "core/teach/lesson.h"

namespace stridescope {

std::string lessonFileText(const Lesson& lesson, const Catalogue& catalogue);

enum class Scrutiny {
    Draft, ///< It is still being written, so its steps need not be ready.
    Usual, ///< Version 1 may have unknown keys, and a recording may be out of date.
    Strict,
};

/// Throws InputError, which names the place of the fault.
Lesson parseLesson(std::string_view bytes, const Catalogue& catalogue,
                   Scrutiny scrutiny = Scrutiny::Usual);
Lesson loadLesson(const std::filesystem::path& path, const Catalogue& catalogue,
                  Scrutiny scrutiny = Scrutiny::Usual);

} // namespace stridescope
