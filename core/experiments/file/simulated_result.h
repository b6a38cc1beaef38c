#pragma once

#include "core/experiments/file/file_output.h"
#include "core/measure/workload.h"

namespace stridescope {

enum class Agreement { Same, Different, Unknown };

/// Holds what these outputs have taken as right against the simulator's result. Of a launch that is
/// too large to simulate whole, it compares what a sample of the work-groups writes. A difference
/// throws WrongResult if the kernel `isExact`, and gives a note if it is not.
Agreement compareWithSimulator(const KernelFile& file, const Params& params,
                               const FileOutputs& outputs, bool isExact, const Bench& bench);

} // namespace stridescope
