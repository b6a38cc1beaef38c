#pragma once

#include "core/compile/job.h"

namespace stridescope {

/// Where NVIDIA's compiler is, or an empty path. STRIDESCOPE_NVCC names one.
std::filesystem::path findNvcc();

/// It compiles with NVIDIA's own headers, for the GPU of this machine. Nothing keeps it from
/// reading other files, so the code must be trusted. Throws DeviceError or Stopped.
CompilerResult runNvcc(const CompilerJob& job, const std::stop_token& stop);

} // namespace stridescope
