#pragma once

#include "core/model/labels.h"
#include "core/model/terms.h"

#include <optional>
#include <set>

namespace stridescope {

/// What each curve is divided by, so that curves of very different heights can be compared by
/// shape.
enum class Normalise { None, Best, Peak };
inline constexpr std::array normaliseWords{"none", "best", "peak"};

/// A curve is known by its place in the palette, which it keeps when a slider replaces its run.
/// The grey curves of the previous run share this key.
constexpr int previousRunKey = -1;

/// What is not set follows the experiment's declaration.
struct PlotOptions {
    std::string metric;
    std::optional<View> view;
    std::optional<bool> logarithmic;
    std::optional<bool> logarithmicX;
    Normalise normalise = Normalise::None;
    std::set<int> hidden; ///< The keys of curves.
    Terms terms = Terms::OpenCl;

    bool operator==(const PlotOptions&) const = default;
};

/// In the axis's units. An end that is not set follows the data.
struct AxisRange {
    std::optional<double> from;
    std::optional<double> to;

    bool operator==(const AxisRange&) const = default;
};

/// The part of a plot that is shown.
struct Viewport {
    AxisRange x;
    AxisRange y;

    bool operator==(const Viewport&) const = default;
};

} // namespace stridescope
