#pragma once

#include "core/language/proposal.h"
#include "core/language/signature.h"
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
    /// One for each choice, or without a choice all those of OpenCL C. That has none unless it is
    /// optimised.
    std::vector<KernelSignature> kernels;
    std::string text; ///< As Source::builds() holds it.
};

/// Whether there is Clang, or else nvcc and this is trusted CUDA.
bool canCompile(const Source& source);
/// Its name in Source::builds().
std::string keyOf(const Build& build);

/// Compiles CUDA or OpenCL C to PTX, unless the source brings that along. The latest results are
/// kept. Any thread may call it. Throws NoCompiler, BuildFailure, SourceError, DeviceError or
/// Stopped.
std::shared_ptr<const Compiled> compile(const Build& build, const std::stop_token& stop = {});

/// For the named kernel, or else the one with the most arguments. Throws SourceError.
HeaderProposal proposeHeader(const Source& source, const std::string& kernel = {});

} // namespace stridescope
