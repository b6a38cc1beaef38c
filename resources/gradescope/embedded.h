#pragma once

#include <string_view>

namespace stridescope {

/// The text of resources/gradescope/NAME.sh. It is empty for any other name.
std::string_view embeddedGradescopeScript(std::string_view name);

} // namespace stridescope
