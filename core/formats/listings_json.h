#pragma once

#include "core/model/catalogue.h"

namespace stridescope {

// Devices and experiments, for scripts.

std::string devicesJson(const Devices& devices);
std::string experimentsJson(const Catalogue& catalogue);

} // namespace stridescope
