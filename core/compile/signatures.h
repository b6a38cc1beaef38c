#pragma once

#include "core/compile/device_code.h"
#include "core/ptx/module.h"

// The names and types of a kernel's parameters. In CUDA the compiler writes the types into the PTX.

namespace stridescope {

/// One line for each kernel, to stand after the user's code.
std::string linesThatName(const std::vector<KernelChoice>& kernels, const DeviceCode& code);
/// What is wrong with the run line whose kernel has given this error there.
std::string launchErrorText(const KernelChoice& kernel, const std::string& message,
                            const DeviceCode& code);
/// Its name is the one in the PTX. Throws SourceError.
KernelSignature signatureIn(const ptx::Module& module, std::size_t place,
                            const KernelChoice& kernel, const DeviceCode& code);

/// For OpenCL C: a comment for each kernel of a program in LLVM's own code, to stand after the PTX.
std::string linesThatDeclare(std::string_view llvmCode);
std::vector<KernelSignature> kernelsDeclaredIn(std::string_view ptx);

} // namespace stridescope
