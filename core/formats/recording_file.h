#pragma once

#include "core/model/catalogue.h"
#include "core/model/recording.h"

namespace stridescope {

/// Times are kept to the nanosecond.
std::string recordingFileText(const Recording& recording);

enum class Checksum { Checked, Ignored };

/// Throws InputError, which says what is damaged. An experiment that the catalogue lacks is kept.
Recording parseRecording(std::string_view bytes, const Catalogue& catalogue,
                         Checksum checksum = Checksum::Checked);

} // namespace stridescope
