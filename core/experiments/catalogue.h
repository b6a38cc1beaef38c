#pragma once

#include "core/model/experiment.h"

namespace stridescope {

/// Every experiment, in teaching order. The first is the one that the window opens with.
const std::vector<Experiment>& catalogue();

const Experiment* findExperiment(std::string_view id);
/// Throws InputError, which lists the ids.
const Experiment& experimentNamed(std::string_view id);

/// The measured peak that a run's bandwidth is held against, or 0.
double peakGbPerS(const RunRecord& record);

/// How to show a record's parameters and metrics. Keys from a later version get plain stand-ins.
Parameter describeParameter(const RunRecord& record, std::string_view key);
Metric describeMetric(const RunRecord& record, std::string_view key);

} // namespace stridescope
