#pragma once

#include "core/model/settings.h"

#include <stop_token>

namespace stridescope {

/// A point above this variation coefficient is flagged as noisy.
constexpr double noisyCoefficient = 0.1;
constexpr std::int64_t quickSamples = 16;

struct Batch {
    std::vector<double> seconds;
    std::string stoppedBy; ///< "count", "time", "steady" or "levelled".
    int retakes = 0;
};

/// Seconds on the host's steady clock.
double steadySeconds();

/// Decides how many samples every point of every experiment gets.
struct Sampler {
    Settings settings{};
    std::int64_t mostSamples = 10'000; ///< Bounds `precise`.
    std::stop_token stop;
    std::function<double()> now = steadySeconds;
    bool hurried = false; ///< `quick` then gets less time, and takes no batch again.

    /// Throws Stopped if the run is to end. For long untimed work.
    void checkStop() const;
    /// Calls `sample` for one time after another. Throws Stopped.
    Batch take(const std::function<double()>& sample) const;
};

} // namespace stridescope
