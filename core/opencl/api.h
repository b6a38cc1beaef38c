#pragma once

// The version and exception macros come from core/CMakeLists.txt.
#include <CL/opencl.hpp>

#include <string>

namespace stridescope {

/// "CL_OUT_OF_RESOURCES"
std::string errorName(cl_int code);
/// "clEnqueueNDRangeKernel failed with CL_OUT_OF_RESOURCES (-5).", and any build log.
std::string describe(const cl::Error& error);

} // namespace stridescope
