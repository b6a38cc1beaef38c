#pragma once

#include "core/opencl/session.h"

namespace stridescope {

/// Uninitialised words of pinned host memory, which start on a page boundary.
std::shared_ptr<std::uint32_t> pinnedWords(Session& session, const std::string& name,
                                           std::int64_t words);

/// The best rate, in GB/s, of a copy between pinned host memory and the device, in either
/// direction.
double linkGbPerS(Session& session);

} // namespace stridescope
