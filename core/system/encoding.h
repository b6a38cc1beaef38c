#pragma once

#include <string>
#include <string_view>

namespace stridescope::system {

/// A text file's bytes as UTF-8 without a byte-order mark. A mark names UTF-16; what is not UTF-8
/// otherwise is taken as Windows-1252, which spreadsheets write. Throws InputError.
std::string decodedText(std::string_view bytes);

} // namespace stridescope::system
