#pragma once

#include <string_view>

namespace stridescope {

/// The text of kernels/NAME.cl.
std::string_view kernelFile(std::string_view name);

} // namespace stridescope
