#pragma once

#include "core/model/experiment.h"

namespace stridescope {

// Devices and experiments, for scripts.

std::string devicesJson(const Devices& devices);
std::string experimentsJson();

} // namespace stridescope
