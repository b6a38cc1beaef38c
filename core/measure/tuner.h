#pragma once

#include "core/model/experiment.h"

namespace stridescope {

/// Measures one point. One that cannot run or is wrong comes back without figures.
using Trial = std::function<Point(const Params&)>;

/// The request with the fastest launch shape that a short search finds. Parameters that the
/// request sweeps are left alone. Throws InputError where there is nothing to search.
Request tuned(const Experiment& experiment, const Devices& devices, Request request,
              const Trial& trial);

} // namespace stridescope
