#pragma once

#include "core/model/program.h"

#include <filesystem>

namespace stridescope {

/// Writes a kernel file beside the kernel's own, with a header that makes this launch, and gives
/// its path. It replaces no file. Throws InputError, DeviceError or OutputError.
std::filesystem::path writeExperimentOf(const ProgramLaunch& launch,
                                        const std::filesystem::path& folder);

} // namespace stridescope
