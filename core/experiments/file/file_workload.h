#pragma once

#include "core/language/kernel_file.h"
#include "core/measure/workload.h"

namespace stridescope {

/// One of a variant's launches. `buffers` are those of the header, and `groups` may be fewer than
/// the point's. Throws Unsupported.
Launch fileLaunch(Session& session, const cl::Program& program, const BoundProgram& bound,
                  const FilePoint& point, std::size_t launch,
                  const std::vector<cl::Buffer>& buffers, const Extent& groups);

/// `timed` is the file itself, or an edit of it with the same job. The file must outlive the
/// workload. `key` chooses the input. Throws SourceError, BuildFailure or Unsupported.
Workload fileWorkload(const KernelFile& file, const KernelFile& timed, const Params& params,
                      std::uint32_t key, const Bench& bench);

} // namespace stridescope
