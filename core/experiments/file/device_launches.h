#pragma once

#include "core/language/kernel_file.h"
#include "core/measure/workload.h"

namespace stridescope {

/// A variant of a kernel file, built for a real device.
struct DeviceLaunches {
    std::function<Enqueued()> launch;
    std::function<void()> before = [] {};
    std::function<void()> after = [] {}; ///< Throws WrongResult or Unsupported.
    /// Any device must give the simulator's result, so a difference is a fault.
    bool isExact = false;
};

/// The driver builds OpenCL C as it is written, and CUDA from the compiler's PTX. `buffers` are
/// those of the header. Throws SourceError, DeviceError or Unsupported.
DeviceLaunches deviceLaunches(const KernelFile& file, const Params& params,
                              const std::vector<cl::Buffer>& buffers, const Bench& bench);

} // namespace stridescope
