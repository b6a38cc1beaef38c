#pragma once

#include "core/program/program_run.h"
#include "core/trace/ready_launch.h"

namespace stridescope {

/// Gets a launch by running the program up to it, with `input` as all that is typed. It keeps the
/// latest, so another block of that needs no new run.
LaunchSource launchesOf(const ProgramRun& run, const std::string& input = {});

} // namespace stridescope
