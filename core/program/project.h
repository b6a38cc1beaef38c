#pragma once

#include "core/compile/job.h"

namespace stridescope {

/// A user's program, as it is to be built.
struct Project {
    std::filesystem::path folder; ///< A whole path. The program runs in it too.
    /// With none, the folder is built by its Makefile, or by CMake, or else from all its sources.
    std::vector<std::string> sources;
    std::vector<std::string> options; ///< -D and -I
    std::string program;              ///< Which to run, where the folder has several.
};

/// The folder's programs, by their files with `main`. There are none where a build file chooses.
std::vector<std::string> programsOf(const Project& project);

struct BuiltProgram {
    std::filesystem::path file;
    /// All the programs that a build file has linked, as `Project::program` would name them.
    std::vector<std::string> linked;
    std::string name; ///< Among those.
};

/// The file may lie in `scratch`. Throws BuildFailure with all that the tools have said,
/// InputError, DeviceError or Stopped.
BuiltProgram buildProject(const Project& project, const JobFolder& scratch,
                          const std::stop_token& stop);

} // namespace stridescope
