#pragma once

#include "core/compile/compiler.h"
#include "core/language/kernel_file.h"

// The builds that the points of a kernel file need.

namespace stridescope {

Build buildFor(const KernelFile& file, const FilePoint& point);
/// That of one of the point's launches.
const KernelSignature& signatureOf(const Build& build, const Compiled& compiled,
                                   const FilePoint& point, std::size_t launch);

/// Compiles the file for these points, and checks the arguments of their launches. Its source then
/// needs no compiler for them. `forChecks` adds the builds without optimisation that the simulator
/// likes to have. Throws what `compile` does.
Source compiledFor(const KernelFile& file, const std::vector<Params>& points,
                   const DeviceFacts& facts, bool forChecks, const std::stop_token& stop = {});

/// The same for each variant at the defaults.
void checkWithCompiler(const KernelFile& file);

} // namespace stridescope
