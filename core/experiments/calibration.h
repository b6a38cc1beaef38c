#pragma once

#include "core/model/catalogue.h"

namespace stridescope {

/// The experiment that measures the limit model's constants.
constexpr const char* calibrationId = "calibrate";

/// Its points are points of experiments in `others`, which must outlive it.
Experiment calibrationExperiment(const Catalogue& others);

} // namespace stridescope
