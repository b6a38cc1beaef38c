#pragma once

#include "core/generate/step.h"

namespace stridescope::generate {

/// What one thread does, in a kernel and in all that it calls.
struct ThreadCode {
    /// It needs the arguments, and the arrays `statics`, `constants`, `shared` and `own`.
    std::string statements;
    std::int64_t ownBytes = 0;
    /// Where OpenCL's barrier will not do, the code runs once for each round, as kernels/ptx.cl
    /// describes. This many words of the array `kept` then hold its state.
    std::optional<std::size_t> keptWords;
};

/// Throws Unsupported.
ThreadCode threadCodeOf(Context& context, const ptx::Function& kernel);

} // namespace stridescope::generate
