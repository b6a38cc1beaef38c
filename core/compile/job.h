#pragma once

#include "core/model/diagnostic.h"
#include "core/system/process.h"

#include <filesystem>
#include <stop_token>

// One run of a compiler, whichever it is.

namespace stridescope {

struct CompilerJob {
    Language language = Language::Cuda;
    /// The first is compiled. The others can be included, as can our own headers and no other file.
    std::vector<Source::File> files;
    std::string prelude; ///< It comes before the first file, and has no lines of its own.
    bool hasStandardHeaders = false;
    bool hasPlainVectors = false;
    bool optimises = true;
    bool describesKernels = false; ///< It gives LLVM's own code, which has OpenCL's parameters.
};

struct CompilerResult {
    /// It is empty after an error. It names only the job's files, and the first by an empty name.
    std::string ptx;
    /// Each has the last place in one of the job's files that it leads to, if there is any.
    std::vector<Diagnostic> errors;
};

/// A folder that only this user can read, for as long as one compilation takes. Its members throw
/// DeviceError.
class JobFolder {
public:
    JobFolder();
    ~JobFolder();
    JobFolder(const JobFolder&) = delete;
    JobFolder& operator=(const JobFolder&) = delete;

    std::string pathOf(const std::string& name) const { return (m_path / name).generic_string(); }
    /// Gives its path.
    std::string write(const std::string& name, std::string_view text) const;
    /// They go into "source". Gives the path of the first.
    std::string writeFilesOf(const CompilerJob& job) const;

private:
    std::filesystem::path m_path;
};

/// A command that fails has no `out`. Throws DeviceError or Stopped.
system::Process::Output outputOf(const std::vector<std::string>& words,
                                 const std::stop_token& stop);
/// The errors must be worded as in "file:3:7: error: what".
CompilerResult resultOf(const CompilerJob& job, const JobFolder& folder,
                        const system::Process::Output& output);

} // namespace stridescope
