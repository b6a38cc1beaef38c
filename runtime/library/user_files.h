#pragma once

#include <optional>
#include <string>

// The source files of the running program.

namespace stridescope::runtime {

/// Whether a header or a library comes with the system, with a compiler or with Stridescope.
bool isSystemFile(std::string_view path);
/// Whether it belongs to Thrust, CUB or libcu++.
bool isInternalFile(const std::string& path);
/// Its path from the folder that the program began in, or nothing if it is not the user's.
std::optional<std::string> usersName(const std::string& path);
/// As it was when it was first asked for. It is empty if the file cannot be read.
const std::string& textOf(const std::string& name);

} // namespace stridescope::runtime
