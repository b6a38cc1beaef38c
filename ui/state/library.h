#pragma once

#include "core/teach/lesson.h"

// The lessons that come with the program.

namespace stridescope {

std::vector<Lesson> builtInLessons(const Catalogue& catalogue);

} // namespace stridescope
