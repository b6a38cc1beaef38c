#pragma once

#include "core/model/experiment.h"

namespace stridescope {

/// The OpenCL terms in an experiment's listing and guide, each with its CUDA word.
Keyed<std::string> cudaWords(const Experiment& experiment);

} // namespace stridescope
