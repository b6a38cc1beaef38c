#pragma once

#include "core/teach/lesson.h"

#include <QString>

// The lessons that come with the program, and their recordings.

namespace stridescope {

std::vector<Lesson> builtInLessons(const Catalogue& catalogue);

/// That of its first device, cut to fit a button.
QString shortName(const RunRecord& recording);
/// GPUs first.
void sortRecordings(std::vector<RunRecord>& recordings);

} // namespace stridescope
