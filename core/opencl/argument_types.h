#pragma once

#include "core/language/signature.h"
#include "core/opencl/api.h"

namespace stridescope {

/// The kernels' parameters, as their driver knows them. It does not say what a typedef stands for,
/// so `buildWith` builds the same program again with more code after it.
std::vector<KernelSignature>
signaturesOf(const Keyed<cl::Kernel>& kernels, const cl::Device& device,
             const std::function<cl::Program(const std::string&)>& buildWith);

} // namespace stridescope
