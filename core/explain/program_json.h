#pragma once

#include "core/model/program.h"

namespace stridescope {

/// What `simulate --json` writes.
std::string programJson(const ProgramReport& report);

/// All of a report, as a running program hands it over.
std::string wholeJsonOf(const ProgramReport& report);
/// Throws InputError.
ProgramReport parseProgramReport(std::string_view text);

} // namespace stridescope
