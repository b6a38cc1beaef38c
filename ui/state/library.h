#pragma once

#include "core/teach/lesson.h"

#include <QString>

// The lessons and recordings that come with the program.

namespace stridescope {

std::vector<Lesson> builtInLessons(const Catalogue& catalogue);
/// An experiment's default run on each reference device.
std::vector<RunRecord> recordingsOf(const Experiment& experiment, const Catalogue& catalogue);

/// "H100" or "CPU": short enough for a button.
QString shortName(const RunRecord& recording);
/// GPUs first.
void sortRecordings(std::vector<RunRecord>& recordings);

} // namespace stridescope
