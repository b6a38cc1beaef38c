#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace stridescope {

/// Our own headers, by the names that they are included with.
using Headers = std::map<std::string, std::string_view>;

/// Adds those that this text includes, and those that they include.
void addHeadersOf(std::string_view text, Headers& headers, const std::filesystem::path& from = {});

/// Puts the headers into a folder below the state folder, where they and what Clang has precompiled
/// of them stay from run to run. `key` tells one such folder from another. It gives an empty path
/// if that cannot be done.
std::filesystem::path keptFolderWith(const Headers& headers, const std::string& key);

} // namespace stridescope
