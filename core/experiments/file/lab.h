#pragma once

#include "core/experiments/file/file_workload.h"
#include "core/model/experiment.h"

// A lab is a built-in experiment that one kernel file, kernels/labs/ID.cl or ID.cu, declares.

namespace stridescope {

Experiment labExperiment(const std::string& fileName);

} // namespace stridescope
