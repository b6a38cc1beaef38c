#pragma once

#include "core/model/parameter.h"
#include "core/model/record.h"

namespace stridescope {

struct Bench;
struct Workload;

/// A figure that an experiment reports for each point.
struct Metric {
    /// How the figure follows the time of a sample, which lets a chart derive its spread.
    enum class Follows { Rate, Time, Nothing };

    std::string key; ///< Ends in the unit.
    std::string label;
    std::string unit;
    Follows follows = Follows::Rate;
};

/// A named value of a parameter, drawn when that parameter is the x axis.
struct Marker {
    std::string key;
    std::int64_t value = 0;
    std::string label;

    bool operator==(const Marker&) const = default;
};

/// An experiment's one declaration. The window, the commands, the reference page and the
/// catalogue-wide tests all derive from it.
struct Experiment {
    std::string id;
    std::string title;
    std::string topic;
    std::string summary;
    std::string guide;        ///< How to read the curve.
    std::string bytesCounted; ///< Completes "Bytes counted: ".
    Parameters parameters;
    std::vector<Metric> metrics; ///< The first is the one plotted by default.
    /// The parameters that are swept by default: the x axis, and perhaps a second.
    std::vector<std::string> axes;
    /// Sizes small enough for a simulator. The catalogue-wide tests run every choice with them.
    Params smallCase;

    /// A check across parameters, beyond their own limits. It names the problem, or is empty.
    std::function<std::string(const Scope&)> check;
    std::function<Workload(const Scope&, const Bench&)> prepare;
    std::function<std::vector<Marker>(const Scope&)> markers;
};

} // namespace stridescope
