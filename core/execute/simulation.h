#pragma once

#include "core/model/catalogue.h"
#include "core/trace/attendance.h"

namespace stridescope {

/// Runs a kernel in the simulator, on the calling thread and others of its own. It runs no native
/// code of the kernel's author. A fault in the source is the trace's failure. Throws InputError,
/// NoCompiler or Stopped.
Trace simulate(const Catalogue& catalogue, const TraceRequest& request,
               const Attendance& attendance = {});

/// Makes a point of a user's kernel wrong if its trace has a problem. Gives a note where there
/// could be no trace of it all. Throws Stopped.
std::optional<Note> checkInSimulator(const Catalogue& catalogue, const Request& request,
                                     const DeviceFacts& facts, Patience patience, Point& point,
                                     const std::stop_token& stop);

} // namespace stridescope
