#pragma once

#include "core/model/program.h"
#include "core/program/project.h"
#include "core/program/toolkit.h"

namespace stridescope {

struct ProgramRun {
    Project project;
    std::vector<std::string> arguments;
    std::string device;
    std::string capture; ///< For `captureVariable`.

    // These are called on the running thread.
    std::function<void(const BuiltProgram&)> built;
    /// Without it, the program has this process's own streams.
    OutputTaker output;
    /// Takes the report so far, whenever that has changed.
    std::function<void(const ProgramReport&)> progress;
};

/// Builds a program, and runs it as a child. A stop once it runs gives what it has done so far.
/// Throws as buildProject does.
ProgramReport runProgram(const ProgramRun& run, const std::stop_token& stop);

} // namespace stridescope
