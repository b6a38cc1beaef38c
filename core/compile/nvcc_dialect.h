#pragma once

#include <string>

namespace stridescope {

/// Plain CUDA code, with what only nvcc accepts spelled as Clang needs it. Every line keeps its
/// number.
std::string inClangsSpelling(std::string code);

} // namespace stridescope
