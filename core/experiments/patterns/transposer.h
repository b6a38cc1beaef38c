#pragma once

#include "core/model/access.h"
#include "core/opencl/session.h"

namespace stridescope {

enum class TransposeVariant { Copy, Naive, Tiled, Padded, Tuned };

AccessPattern transposeAccesses(const DeviceInfo& device, TransposeVariant variant,
                                std::int64_t rows, std::int64_t cols);
cl::Program transposeProgram(Session& session);
/// Throws Unsupported.
Launch transposeLaunch(Session& session, TransposeVariant variant, const Array& in,
                       const Array& out, std::int64_t rows);

} // namespace stridescope
