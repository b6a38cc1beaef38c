#pragma once

#include "core/model/source.h"
#include "core/model/strings.h"
#include "core/model/value.h"

#include <filesystem>

namespace stridescope {

/// What to run. Whatever it leaves out takes its default.
struct Request {
    std::string experiment;
    std::vector<int> devices;
    Keyed<Values> values; ///< Several values for a parameter make a sweep.
    Params settings;      ///< How to measure: see settings.h.
    std::string x;
    std::string series;
    Source source;
    std::int64_t timeoutSeconds = 20; ///< For each point of that code, its build included.
    bool tune = false; ///< Search for the fastest launch shape first, and run with it.
    /// Someone is dragging a slider, so the first point gets less time. Never saved.
    bool hurried = false;
    /// Whoever asks will simulate each point, so the machine that measures need not. Never saved.
    bool isSimulatedByCaller = false;
    /// Where to write the last point's output. Never saved, so no file can name a path to write.
    std::filesystem::path dump;

    /// A program that was built offline, on the machine that measures. It is code, and never saved.
    std::filesystem::path binary;

    bool runsUsersCode() const { return !source.empty() || !binary.empty(); }
    bool operator==(const Request&) const = default;
};

} // namespace stridescope
