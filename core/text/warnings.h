#pragma once

#include "core/model/planner.h"

namespace stridescope {

/// Says where a plan has a long launch, and how long. It is empty where there is none.
std::string longLaunchText(const Experiment& experiment, const Plan& plan);

/// What to try after the driver has crashed a process that ran only our own kernels.
std::string driverCrashAdvice();

} // namespace stridescope
