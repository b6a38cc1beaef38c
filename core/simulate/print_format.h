#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace stridescope::sim {

/// Gives nothing for a bad address. So do the functions that take one.
using ByteReader = std::function<std::optional<char>(std::uint64_t)>;

std::optional<std::string> textAt(std::uint64_t address, const ByteReader& read);
/// What printf writes. Its arguments follow each other in memory, each aligned as its type is.
std::optional<std::string> formatted(std::uint64_t format, std::uint64_t arguments,
                                     const ByteReader& read);

} // namespace stridescope::sim
