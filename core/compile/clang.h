#pragma once

#include "core/compile/job.h"

namespace stridescope {

/// Where a Clang that is new enough is, or an empty path. STRIDESCOPE_CLANG names one.
std::filesystem::path findClang();
/// Says what to install.
std::string noCompilerText();

/// Throws NoCompiler, DeviceError or Stopped.
CompilerResult runClang(const CompilerJob& job, const std::stop_token& stop);

} // namespace stridescope
