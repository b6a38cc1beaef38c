#pragma once

#include "core/model/experiment.h"

namespace stridescope {

/// A figure, and the range that its samples leave open.
struct Estimate {
    double value = 0;
    double low = 0;
    double high = 0;
    bool hasSpread = false; ///< False where there are too few samples to know it.
};

/// `figure` with the spread of the point's samples: their 10th to 90th percentile, widened where
/// they are few.
Estimate estimateOf(const Point& point, double figure, Metric::Follows follows);
Estimate operator/(const Estimate& a, const Estimate& b);

enum class Verdict { Faster, Slower, Same, Unclear, NoFigure };

struct ComparedPoint {
    Params params; ///< Those that are swept in either run.
    Params shared; ///< Every parameter that has one value in both points.
    std::optional<double> first;
    std::optional<double> second;
    /// Of the second over the first. Its range also allows for a change in the machine's speed.
    Estimate speedUp;
    bool machineChanged = false; ///< That allowance is what leaves it unclear.
    Verdict verdict = Verdict::NoFigure;
    std::vector<std::string> flags; ///< Of either point.
};

struct Comparison {
    Metric metric;
    std::vector<ComparedPoint> points;
    std::int64_t unmatched = 0;
    double margin = 0; ///< The fraction by which speeds must differ to be told apart.
};

/// Pairs the points that stand at the same place in both sweeps. Throws InputError where none do.
Comparison compareRuns(const RunRecord& first, const RunRecord& second);

} // namespace stridescope
