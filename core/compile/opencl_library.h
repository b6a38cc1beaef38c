#pragma once

#include <set>
#include <string>

namespace stridescope {

/// Our definitions of those of OpenCL C's functions that have these names. All of them together
/// would take seconds to compile.
std::string openClLibrary(const std::set<std::string>& names);

} // namespace stridescope
