#pragma once

#include "core/model/planner.h"

// Which launch configuration a run uses, and when it must first be searched for.

namespace stridescope {

/// Every combination of these values. The first has the first of each, and the last key changes
/// most often.
std::vector<Tuning> everyTuning(const Keyed<std::vector<std::int64_t>>& values);

/// The candidate that the experiment's search found on this device, or else the first.
Tuning tuningOn(const DeviceInfo& device, std::string_view experiment,
                const std::vector<Tuning>& candidates);

/// What a search found for the points of this plan, or nothing. `asked` is the request as it came.
Tuning foundTuning(const Experiment& experiment, const DeviceInfo& device, const Request& asked,
                   const Plan& plan);

/// Whether the plan is large enough to deserve a search that this device has not had.
bool awaitsSearch(const Experiment& experiment, const DeviceInfo& device, const Request& asked,
                  const Plan& plan);

/// Whether `--tune` climbs through the experiment's own parameters. If not, it repeats the search.
bool hasLaunchParameters(const Experiment& experiment);

/// The values that are given for each of the search's trials.
std::vector<Params> trialsOf(const Search& search);

} // namespace stridescope
