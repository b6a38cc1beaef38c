#pragma once

#include "core/model/strings.h"
#include "core/model/value.h"

#include <filesystem>

namespace stridescope {

/// Whether an experiment's id is the name of a kernel file.
inline bool namesKernelFile(std::string_view id) {
    const std::string lower = lowerCase(id);
    return std::ranges::any_of(std::array{".cu", ".cuh", ".cl", ".cu.txt", ".cuh.txt", ".cl.txt"},
                               [&](const char* ending) { return lower.ends_with(ending); });
}

/// What to run. Whatever it leaves out takes its default.
struct Request {
    std::string experiment;
    std::vector<int> devices;
    Keyed<Values> values; ///< Several values for a parameter make a sweep.
    Params settings;      ///< How to measure: see settings.h.
    std::string x;
    std::string series;
    /// A whole kernel file, or what replaces a built-in experiment's timed kernels. It is code:
    /// only the user may ask for it to run.
    std::string source;
    std::int64_t timeoutSeconds = 20; ///< For each point of that code, its build included.
    bool tune = false; ///< Search for the fastest launch shape first, and run with it.
    /// Someone is dragging a slider, so the first point gets less time. Never saved.
    bool hurried = false;
    /// Where to write the last point's output. Never saved, so no file can name a path to write.
    std::filesystem::path dump;

    /// A program that was built offline, on the machine that measures. It is code, and never saved.
    std::filesystem::path binary;

    bool runsUsersCode() const { return !source.empty() || !binary.empty(); }
    bool isEdit() const { return !source.empty() && !namesKernelFile(experiment); }
    bool operator==(const Request&) const = default;
};

} // namespace stridescope
