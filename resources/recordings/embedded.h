#pragma once

#include <string_view>

namespace stridescope {

/// The text of resources/recordings/NAME.json, such as "h100/stride". It is empty for any other
/// name.
std::string_view embeddedRecording(std::string_view name);

} // namespace stridescope
