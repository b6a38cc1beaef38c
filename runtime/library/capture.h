#pragma once

#include "runtime/library/launches.h"

namespace stridescope::runtime {

/// Comes before each launch runs. If whoever runs the program wants to step through a launch, this
/// saves that one and ends the program.
void offerLaunch(Code& code, const sim::Program& program, bool isUsers);
/// Comes after it.
void noteLaunchEnded();

} // namespace stridescope::runtime
