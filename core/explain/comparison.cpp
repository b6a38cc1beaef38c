#include "core/explain/comparison.h"

#include "core/model/errors.h"
#include "core/model/statistics.h"
#include "core/model/strings.h"
#include "core/text/tables.h"

#include <fmt/format.h>

#include <cmath>
#include <map>

namespace stridescope {

namespace {

/// One device moves by about this much from run to run, however tight the samples of each.
constexpr double smallestDifference = 0.01;

std::vector<std::string> sweptKeys(const RunRecord& first, const RunRecord& second) {
    std::vector<std::string> keys;
    for (const RunRecord* record : {&first, &second}) {
        std::vector<std::string> own = record->seriesKeys();
        own.push_back(record->start.request.x);
        for (const std::string& key : own) {
            const bool inBoth =
                first.points[0].params.contains(key) && second.points[0].params.contains(key);
            if (inBoth && std::ranges::count(keys, key) == 0) {
                keys.push_back(key);
            }
        }
    }
    return keys;
}

ComparedPoint comparePoints(const Point& first, const Point& second, const Metric& metric) {
    ComparedPoint compared{.flags = first.flags};
    for (const std::string& flag : second.flags) {
        if (std::ranges::count(compared.flags, flag) == 0) {
            compared.flags.push_back(flag);
        }
    }
    const auto figureOf = [&](const Point& point) {
        const double* figure = point.metrics.find(metric.key);
        return figure && *figure > 0 ? std::optional(*figure) : std::nullopt;
    };
    compared.first = figureOf(first);
    compared.second = figureOf(second);
    if (!compared.first || !compared.second) {
        return compared;
    }
    const Estimate a = estimateOf(first, *compared.first, metric.follows);
    const Estimate b = estimateOf(second, *compared.second, metric.follows);
    const Estimate ratio = compared.speedUp =
        metric.follows == Metric::Follows::Time ? a / b : b / a;
    const bool clear = ratio.hasSpread && (ratio.low > 1 || ratio.high < 1) &&
                       std::abs(ratio.value - 1) > smallestDifference;
    compared.verdict = !clear            ? Verdict::TooNoisy
                       : ratio.value > 1 ? Verdict::Faster
                                         : Verdict::Slower;
    return compared;
}

Metric comparedMetric(const RunRecord& record) {
    const std::vector<std::string> keys = metricKeys(record);
    if (!keys.empty()) {
        if (Metric metric = describeMetric(record, keys.front());
            metric.follows != Metric::Follows::Nothing) {
            return metric;
        }
    }
    return {figures::bandwidth, "Bandwidth", "GB/s"};
}

} // namespace

Estimate estimateOf(const Point& point, double figure, Metric::Follows follows) {
    const std::vector<double>& samples = point.samplesSeconds;
    if (samples.size() < 3) {
        return {figure, figure, figure, false};
    }
    // A few samples understate the spread; 16 are taken at their word.
    const double widening =
        std::max(1.0, std::pow(16.0 / static_cast<double>(samples.size()), 0.75));
    const double middle = median(samples);
    const double fast = std::pow(quantile(samples, 0.1) / middle, widening);
    const double slow = std::pow(quantile(samples, 0.9) / middle, widening);
    switch (follows) {
    case Metric::Follows::Rate:
        return {figure, figure / slow, figure / fast, true};
    case Metric::Follows::Time:
        return {figure, figure * fast, figure * slow, true};
    default:
        return {figure, figure * std::min(fast, 1 / slow), figure * std::max(slow, 1 / fast), true};
    }
}

Estimate operator/(const Estimate& a, const Estimate& b) {
    return {a.value / b.value, a.low / b.high, a.high / b.low, a.hasSpread && b.hasSpread};
}

Comparison compareRuns(const RunRecord& first, const RunRecord& second) {
    if (first.start.request.experiment != second.start.request.experiment) {
        throw InputError(fmt::format("These runs are of different experiments, {} and {}.",
                                     inQuotes(first.start.request.experiment),
                                     inQuotes(second.start.request.experiment)));
    }
    if (first.points.empty() || second.points.empty()) {
        throw InputError("One of these runs has no points.");
    }
    // Two lone points can only be meant for each other.
    const bool lone = first.points.size() == 1 && second.points.size() == 1;
    const std::vector<std::string> keys =
        lone ? std::vector<std::string>{} : sweptKeys(first, second);
    const auto placeOf = [&](const Point& point) {
        Values place;
        for (const std::string& key : keys) {
            place.push_back(point.params.at(key));
        }
        return place;
    };
    std::multimap<Values, const Point*> waiting;
    for (const Point& point : second.points) {
        waiting.emplace(placeOf(point), &point);
    }
    Comparison comparison{.metric = comparedMetric(first)};
    for (const Point& point : first.points) {
        const Values place = placeOf(point);
        const auto partner = waiting.lower_bound(place);
        if (partner == waiting.end() || partner->first != place) {
            ++comparison.unmatched;
            continue;
        }
        ComparedPoint& compared = comparison.points.emplace_back(
            comparePoints(point, *partner->second, comparison.metric));
        for (const std::string& key : keys) {
            compared.params.set(key, point.params.at(key));
        }
        waiting.erase(partner);
    }
    comparison.unmatched += std::ssize(waiting);
    if (comparison.points.empty()) {
        throw InputError(fmt::format("These runs have no point with the same {}.",
                                     printable(joined(keys, " and "))));
    }
    return comparison;
}

} // namespace stridescope
