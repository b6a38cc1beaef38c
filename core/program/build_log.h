#pragma once

#include "core/model/diagnostic.h"

#include <filesystem>
#include <set>

// What compilers and linkers have said of a program.

namespace stridescope {

/// An error that comes from a part of CUDA that the simulator lacks says so, in place of its own
/// words.
std::string withRefusals(std::string_view log);
/// Those in which a compiler's errors and their notes stand.
std::set<std::string> filesNamedIn(std::string_view log);
/// Each stands in one of the user's files if it leads to any, by its path from `folder`.
std::vector<Diagnostic> errorsOfBuild(std::string_view log, const std::filesystem::path& folder);

} // namespace stridescope
