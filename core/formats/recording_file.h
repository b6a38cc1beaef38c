#pragma once

#include "core/model/catalogue.h"
#include "core/model/recording.h"

namespace stridescope {

/// Times are kept to the nanosecond.
std::string recordingFileText(const Recording& recording);

/// Throws InputError, which says what is damaged. An experiment that the catalogue lacks is kept.
Recording parseRecording(std::string_view bytes, const Catalogue& catalogue);
/// The same for UTF-8 whose checksum need not be checked, such as a recording that is built in.
Recording parseUncheckedRecording(std::string_view text, const Catalogue& catalogue);

} // namespace stridescope
