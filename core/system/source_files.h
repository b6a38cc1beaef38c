#pragma once

#include "core/model/source.h"

#include <filesystem>

namespace stridescope {

/// The code in a file, with the files that it includes. It runs under its own name unless it
/// replaces an experiment's kernels. Throws InputError.
Source loadSource(const std::filesystem::path& path, const std::string& experiment = {});

/// Takes in what the code includes from `folder` and the folders below it, and nothing else. A file
/// that cannot be read is left out.
Source withIncludedFiles(const Source& source, const std::filesystem::path& folder);

} // namespace stridescope
