#pragma once

#include "core/model/catalogue.h"

namespace stridescope {

/// A new catalogue of the experiments that come with the program, in teaching order.
std::shared_ptr<Catalogue> builtInCatalogue();

} // namespace stridescope
