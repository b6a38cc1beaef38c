#pragma once

#include "core/model/errors.h"

#include <string>
#include <string_view>
#include <vector>

// The text of the programs that are built, and of the compiler's answer.

namespace stridescope {

/// The timed kernels of kernels/FILE.cl: all that stands above its verification and set-up.
std::string editablePart(std::string_view file);
/// The helpers that stand before every program.
std::string_view preludeText();

std::string programText(std::string_view file);
/// Without any verification, which stays with the original so that no edit can reach it.
std::string editedProgramText(std::string_view source);

/// The line of an edit for one of its program, or 0 for one of the helpers.
int editedLine(int programLine);

/// The first errors in the log of a build, with their places in the user's source. `linesBefore`
/// are those that stand before a kernel file's own. An edit has none.
BuildFailure buildFailure(std::string_view log, std::string_view source = {},
                          std::optional<int> linesBefore = {});

} // namespace stridescope
