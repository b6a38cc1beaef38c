#pragma once

#include <string_view>

namespace stridescope {

/// The text of kernels/NAME.cl, or of kernels/NAME for CUDA. It is empty for any other name.
std::string_view kernelFile(std::string_view name);

} // namespace stridescope
