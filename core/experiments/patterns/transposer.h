#pragma once

#include "core/opencl/session.h"

namespace stridescope {

enum class TransposeVariant { Copy, Naive, Tiled, Padded, Tuned };

cl::Program transposeProgram(Session& session);
/// Throws Unsupported.
Launch transposeLaunch(Session& session, TransposeVariant variant, const Array& in,
                       const Array& out, std::int64_t rows);

} // namespace stridescope
