#pragma once

namespace stridescope {

/// The experiment that measures the limit model's constants.
constexpr const char* calibrationId = "calibrate";

} // namespace stridescope
