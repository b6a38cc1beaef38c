#pragma once

#include "core/experiments/file/file_workload.h"
#include "core/model/experiment.h"

// A lab is a built-in experiment that one kernel file, kernels/labs/ID.cl, declares.

namespace stridescope {

Experiment labExperiment(const std::string& id);

/// The lab's own file, or an edit of it. Throws SourceError if the edit's header has another job.
KernelFile labFile(const Experiment& lab, const std::string& edit);

} // namespace stridescope
