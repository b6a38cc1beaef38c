#pragma once

#include "core/experiments/toolkit.h"

#include <span>

// Finding the levels of a memory hierarchy in a curve over size.
namespace stridescope {

constexpr const char* hierarchyTopic = "Memory hierarchy";

/// The cost is any figure that grows as memory gets slower: a latency, or one over a bandwidth.
struct SizeCost {
    double bytes = 0;
    double cost = 0;
};

struct Plateau {
    double fromBytes = 0;
    double toBytes = 0;
    double cost = 0;
    /// The largest size before the step to the next plateau has really begun. It is 0 for the last
    /// plateau, and where the step is too drawn out to place.
    double edgeBytes = 0;
};

/// A level ends this far up the step to the next, on a logarithmic scale.
constexpr double usualEdgeFraction = 0.2;

/// Two or more rising plateaus, or none where the curve is flat, a ramp, or noisy. The curve
/// comes in order of size.
std::vector<Plateau> findPlateaus(std::span<const SizeCost> curve, bool onCpu,
                                  double edgeFraction = usualEdgeFraction);

/// The plateaus of `metric`, labelled, or one finding that says that they are unclear.
std::vector<Finding> levelFindings(const RunStarted& start, const std::vector<Point>& points,
                                   const Metric& metric);

/// A size whose default sweep runs from inside the first cache to well past the last.
Parameter levelSizeParameter(std::string help);

} // namespace stridescope
