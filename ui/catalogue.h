#pragma once

#include "core/experiments/built_in.h"

namespace stridescope {

/// The window's experiments.
inline const SharedCatalogue& windowCatalogue() {
    static const SharedCatalogue catalogue = builtInCatalogue();
    return catalogue;
}

} // namespace stridescope
