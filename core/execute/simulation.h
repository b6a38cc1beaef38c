#pragma once

#include "core/model/catalogue.h"
#include "core/model/trace.h"
#include "core/opencl/session.h"

namespace stridescope {

/// Traces a kernel in this process, whose device must be Oclgrind with our plug-in. A launch that
/// is too large is sampled, and if one work-group is still too long, it is shrunk. Throws
/// InputError or DeviceError. A fault in the source is the trace's failure.
Trace simulate(const Catalogue& catalogue, const TraceRequest& request, Session& session,
               probe::Probe& probe);

} // namespace stridescope
