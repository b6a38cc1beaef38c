#pragma once

#include <string>
#include <string_view>

// A user's code as it is handed to a compiler. Every line keeps its number.

namespace stridescope {

/// Without what notebooks, slides and other encodings add, and no compiler knows.
std::string plainCode(std::string_view source);

/// With #error in place of each directive that could read a file. A driver's compiler may see a
/// comment, a string or a condition where we do not, so none of those is trusted to hide one.
std::string withoutIncludes(std::string_view source);

} // namespace stridescope
