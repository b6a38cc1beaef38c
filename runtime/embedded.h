#pragma once

#include <string_view>

namespace stridescope {

/// The text of runtime/NAME.h, such as "include/cuda_fp16". It is empty for any other name.
std::string_view embeddedHeader(std::string_view name);

} // namespace stridescope
