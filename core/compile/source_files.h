#pragma once

#include "core/model/source.h"

#include <filesystem>

namespace stridescope {

/// The code in a file, with the files that it includes. It runs under its own name unless it
/// replaces an experiment's kernels. Throws InputError.
Source loadSource(const std::filesystem::path& path, const std::string& experiment = {});

/// A kernel file with its included files and its builds in one last comment.
std::string compiledFileText(const Source& source);
/// Takes that comment out of a source's text, if it has one. Where there is Clang, the builds are
/// emptied, so that the code which runs is the code which is shown. Throws InputError.
Source unpacked(const Source& source);

/// Takes in what the code includes from `folder` and the folders below it, and nothing else. A file
/// that cannot be read is left out. A compiled file keeps its own.
Source withIncludedFiles(const Source& source, const std::filesystem::path& folder);

} // namespace stridescope
