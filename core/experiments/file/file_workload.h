#pragma once

#include "core/language/kernel_file.h"
#include "core/measure/workload.h"

namespace stridescope {

/// `timed` is the file itself, or an edit of it with the same job. The file must outlive the
/// workload. `key` chooses the input, which must be the seed's if the result is to be held against
/// the simulator's. Throws SourceError, BuildFailure or Unsupported.
Workload fileWorkload(const KernelFile& file, const KernelFile& timed, const Params& params,
                      std::uint32_t key, const Bench& bench, bool usesSimulator);

} // namespace stridescope
