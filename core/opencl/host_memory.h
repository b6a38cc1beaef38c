#pragma once

#include <cstdint>
#include <optional>

namespace stridescope {

/// The host memory that arrays may take, after a reserve for the driver and its compiler.
std::optional<std::int64_t> hostRoomBytes();

/// Throws Unsupported unless the host has this much to spare now. A driver would abort instead, or
/// the system would kill the program.
void demandHostMemory(std::int64_t bytes);

} // namespace stridescope
