#include "core/formats/figure_checks.h"

#include "core/model/plausibility.h"
#include "core/model/statistics.h"

#include <cmath>

namespace stridescope {
namespace {

Point workedOutAgain(const Point& saved, const Experiment* experiment) {
    Point point{.params = saved.params, .bytes = saved.bytes, .medianSeconds = saved.medianSeconds};
    if (!saved.samplesSeconds.empty()) {
        point.medianSeconds = median(saved.samplesSeconds);
        point.cv = variationCoefficient(saved.samplesSeconds);
    }
    if (point.bytes <= 0) {
        return point;
    }
    point.metrics = saved.metrics;
    point.metrics.set(figures::bandwidth,
                      static_cast<double>(point.bytes) / point.medianSeconds / 1e9);
    const auto isGiven = [&](const Parameter& parameter) {
        return point.params.contains(parameter.key) || parameter.unspoken;
    };
    if (experiment && experiment->derive && std::ranges::all_of(experiment->parameters, isGiven)) {
        experiment->derive(point);
    }
    return point;
}

/// True where a figure had to be replaced. A script may have rounded them, so 1% is let pass.
bool correct(Point& saved, const Point& right) {
    bool changed = false;
    const auto agreed = [&](double figure, double truth, double slack = 0) {
        const bool agrees = std::abs(figure - truth) <= 0.01 * std::abs(truth) + slack;
        changed = changed || !agrees;
        return agrees ? figure : std::clamp(truth, 1e-30, 1e30);
    };
    saved.medianSeconds = agreed(saved.medianSeconds, right.medianSeconds);
    if (saved.cv && right.cv) {
        saved.cv = agreed(*saved.cv, *right.cv, 0.005);
    }
    for (const auto& [key, truth] : right.metrics) {
        if (const double* figure = saved.metrics.find(key)) {
            saved.metrics.set(key, agreed(*figure, truth));
        }
    }
    return changed;
}

} // namespace

void checkFigures(RunRecord& record, const Catalogue& catalogue) {
    const Experiment* experiment = catalogue.find(record.start.request.experiment);
    std::int64_t corrected = 0;
    for (Point& point : record.points) {
        if (!point.ok()) {
            continue;
        }
        if (correct(point, workedOutAgain(point, experiment))) {
            ++corrected;
            point.addFlag(flags::unverified);
        }
        flagIfBeyondDevice(record.start, point);
    }
    if (corrected > 0) {
        record.notes.emplace_back(CorrectedFigures{corrected});
    }
}

} // namespace stridescope
