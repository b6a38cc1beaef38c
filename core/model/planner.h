#pragma once

#include "core/model/experiment.h"
#include "core/model/scope.h"

namespace stridescope {

struct PlannedPoint {
    Params params;
    std::string problem;      ///< Why it cannot run, or empty.
    double launchSeconds = 0; ///< The estimated time of one launch.
};

struct Plan {
    Request request; ///< Resolved.
    std::vector<PlannedPoint> points;
    Values xValues;
    std::vector<Note> notes;
};

/// Expands a request into checked points without touching a device. Throws InputError for a
/// malformed request, and for one with no point that could run.
Plan planRun(const Experiment& experiment, const Devices& devices, const Request& request);

/// The point with the longest launch, where that is long enough to tell the user first, or null.
const PlannedPoint* longLaunch(const Plan& plan);

/// The values of a sweep that names none.
Values defaultSweep(const Parameter& parameter, const Scope& scope);

/// As many of these values, evenly spread, as a series that names none should have.
Values thinned(const Values& values);

/// Why this point cannot run, or empty.
std::string pointProblem(const Experiment& experiment, const Scope& scope);

/// The parameter that says the same as this one in other units, or null.
const Parameter* mirrorOf(const Experiment& experiment, std::string_view key);

/// Every parameter's value, with the wanted ones moved as little as the limits demand.
Params withinLimits(const Experiment& experiment, const Devices& devices, Params wanted);

} // namespace stridescope
