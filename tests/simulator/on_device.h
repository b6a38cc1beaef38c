#pragma once

#include "core/opencl/session.h"
#include "tests/simulator/job.h"

namespace stridescope::simtest {

/// The output of the OpenCL C that is generated from the job's PTX. Throws Unsupported for what the
/// device lacks.
Words runOn(Session& session, const Job& job);

/// The same job with the PTX that Clang makes of the program for an NVIDIA GPU.
Job throughNvidiasProgram(Job job);

} // namespace stridescope::simtest
