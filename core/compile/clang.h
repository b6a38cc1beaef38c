#pragma once

#include "core/model/diagnostic.h"

#include <filesystem>
#include <stop_token>

namespace stridescope {

/// Where a Clang that is new enough is, or an empty path. STRIDESCOPE_CLANG names one.
std::filesystem::path findClang();
/// Says what to install.
std::string noCompilerText();

struct ClangJob {
    Language language = Language::Cuda;
    /// The first is compiled. The others can be included, as can our own headers and no other file.
    std::vector<Source::File> files;
    std::string prelude; ///< It comes before the first file, and has no lines of its own.
    bool hasStandardHeaders = false;
    bool hasPlainVectors = false;
    bool optimises = true;
};

struct ClangResult {
    std::string ptx; ///< It is empty after an error.
    /// Each has the last place in one of the job's files that it leads to, if there is any.
    std::vector<Diagnostic> errors;
    std::string folder; ///< What the names of the job's files begin with in the PTX.
};

/// The job's name for a file that the PTX names, or nothing.
std::optional<std::string> nameInJob(const ClangJob& job, const std::string& folder,
                                     std::string path);

/// Throws NoCompiler, DeviceError or Stopped.
ClangResult runClang(const ClangJob& job, const std::stop_token& stop);

} // namespace stridescope
