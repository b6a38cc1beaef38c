#pragma once

#include "core/measure/workload.h"
#include "core/model/experiment.h"

namespace stridescope {

/// Times candidates in turn, round after round, so that a change in the machine's speed meets all
/// of them alike.
struct Contest {
    static constexpr double budgetSeconds = 3;

    std::size_t candidates = 0;
    /// Nothing for one that cannot run. A candidate's first time includes its build.
    std::function<std::optional<double>(std::size_t)> time;
    std::function<void(const Searching&)> report;
    std::function<double()> now = steadySeconds;

    /// An earlier candidate wins unless a later one is clearly faster.
    std::size_t winner() const;
};

/// The fastest of the experiment's candidates on the bench's device. The trials are only timed,
/// because the run that follows checks the winner. Throws Stopped, or the driver's errors.
Tuning searchedTuning(const Experiment& experiment, const Bench& bench, const EventSink& sink);

} // namespace stridescope
