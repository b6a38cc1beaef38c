#pragma once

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

/// A build log's errors, each as "line 3, column 7: ...", or the log itself if none has a place.
std::string compilerErrors(std::string_view log);
/// The line that one of those errors names, or 0.
int lineOfError(std::string_view error);

} // namespace stridescope
