#pragma once

#include "core/language/program.h"
#include "core/language/proposal.h"
#include "core/ptx/module.h"

#include <memory>
#include <stop_token>

namespace stridescope {

struct Build {
    Source source;
    Macros macros; ///< They overrule the source's own.
    std::vector<KernelChoice> kernels;
    std::string prelude; ///< Code of ours that comes first.
    bool optimises = true;
};

struct Compiled {
    ptx::Module module;
    std::vector<KernelSignature> kernels; ///< One for each choice.
};

/// Compiles CUDA or OpenCL C to PTX with Clang. The latest results are kept. Any thread may call
/// it. Throws NoCompiler, BuildFailure, SourceError, DeviceError or Stopped.
std::shared_ptr<const Compiled> compile(const Build& build, const std::stop_token& stop = {});

/// For the named kernel, or else the one with the most arguments. Throws SourceError.
HeaderProposal proposeHeader(const Source& source, const std::string& kernel = {});

} // namespace stridescope
