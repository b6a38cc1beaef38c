#pragma once

#include "core/explain/limit_model.h"

// The limit model in words.

namespace stridescope {

/// "main-memory", as JSON has it.
const char* resourceKey(Resource resource);
/// "Main memory"
const char* resourceLabel(Resource resource);

/// One sentence that names the limit and its cause.
std::string causeText(const Prediction& prediction);
/// The same where the model explains the measured time. Otherwise it says that it does not.
std::string verdictText(const Prediction& prediction, std::optional<double> measuredSeconds);
/// Why a point on this device has no prediction.
std::string noPredictionText(const DeviceInfo& device);

} // namespace stridescope
