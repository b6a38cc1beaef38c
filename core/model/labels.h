#pragma once

#include "core/model/device_info.h"
#include "core/model/parameter.h"

namespace stridescope {

/// A figure that an experiment reports for each point.
struct Metric {
    /// How the figure follows the time of a sample, which lets a chart derive its spread.
    enum class Follows { Rate, Time, Nothing };

    std::string key; ///< Ends in the unit.
    std::string label;
    std::string unit;
    Follows follows = Follows::Rate;

    bool operator==(const Metric&) const = default;
};

/// A named value of a parameter, drawn when that parameter is the x axis.
struct Marker {
    std::string key;
    std::int64_t value = 0;
    std::string label;

    bool operator==(const Marker&) const = default;
};

enum class View { Curves, HeatMap, Roofline, Phases, Timeline };
inline constexpr std::array viewWords{"curves", "heat-map", "roofline", "stacked", "timeline"};

/// The part of a parameter's declaration that says how to show its values.
struct ParameterLabel {
    std::string key;
    std::string label;
    Kind kind = Kind::Integer;
    std::string unit;
    std::string zeroWord;
    std::string mirrors;
    std::optional<Value> unspoken;

    bool operator==(const ParameterLabel&) const = default;
};

/// What is needed to show a run. Each run carries its own, so that it can be shown where its
/// experiment is unknown.
struct Labels {
    std::string title;
    std::string summary;
    std::string bytesCounted;
    std::vector<ParameterLabel> parameters;
    std::vector<Metric> metrics; ///< The first is the one plotted by default.
    std::string defaultAxis;
    View view = View::Curves;
    bool logarithmic = false;
    bool comparesWithPeak = false;
    /// This is code, so it is neither saved nor compared. Only a known experiment has it.
    std::function<std::vector<Marker>(const Devices&, const Params&)> markers;

    /// A key with no label gets a plain stand-in.
    Parameter parameter(std::string_view key) const;
    Metric metric(std::string_view key) const;

    bool operator==(const Labels& other) const;
};

} // namespace stridescope
