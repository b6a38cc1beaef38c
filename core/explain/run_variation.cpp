#include "core/explain/run_variation.h"

#include "core/model/statistics.h"

#include <cmath>

namespace stridescope {
namespace {

constexpr double gpuMargin = 0.02;
/// A CPU's memory is laid out afresh in each process, and it shares its caches with other programs.
constexpr double cpuMargin = 0.1;

/// The control's readings in a run, in the order in which they were taken.
std::vector<double> readingsOf(const RunRecord& record) {
    std::vector<double> readings;
    for (const Point& point : record.points) {
        if (point.control) {
            readings.insert(readings.end(),
                            {point.control->beforeGbPerS, point.control->afterGbPerS});
        }
    }
    readings.erase(std::unique(readings.begin(), readings.end()), readings.end());
    return readings;
}

/// Twice the usual change from one reading of the control to the next, where that is larger.
double marginOf(const RunRecord& record) {
    const std::vector<double> readings = readingsOf(record);
    std::vector<double> changes;
    for (std::size_t i = 1; i < readings.size(); ++i) {
        changes.push_back(std::abs(std::log(readings[i] / readings[i - 1])));
    }
    // Among fewer, one change of load would pass for the usual.
    constexpr std::size_t fewestChanges = 5;
    return std::max(isFromCpu(record) ? cpuMargin : gpuMargin,
                    changes.size() >= fewestChanges ? 2 * median(changes) : 0);
}

} // namespace

RunVariation::RunVariation(const RunRecord& first, const RunRecord& second)
    : m_first(first), m_second(second), m_margin(std::max(marginOf(first), marginOf(second))) {
    const bool sameDevices = std::ranges::equal(first.start.devices, second.start.devices,
                                                [](const DeviceInfo& a, const DeviceInfo& b) {
                                                    return isSameModel(a, b) && a.host == b.host;
                                                });
    const std::vector<double> a = readingsOf(first);
    const std::vector<double> b = readingsOf(second);
    // Another device's control differs for good reason, so each is held against its own best.
    if (!sameDevices && !a.empty() && !b.empty()) {
        m_controlScale = std::ranges::max(a) / std::ranges::max(b);
    }
}

Estimate RunVariation::machineRatio(const Point& first, const Point& second) const {
    const std::optional<ControlReadings> a = controlAround(m_first, first);
    const std::optional<ControlReadings> b = controlAround(m_second, second);
    if (!a || !b) {
        return {1, 1, 1, true};
    }
    const double lowest = m_controlScale * b->slowest() / a->fastest();
    const double highest = m_controlScale * b->fastest() / a->slowest();
    // Within the margin it is the control's own noise. Beyond it, a point may feel the load even
    // more than the control does.
    const auto allowance = [this](double factor) {
        return factor > 1 + m_margin ? 1.2 * factor : 1;
    };
    return {1, 1 / allowance(1 / lowest), allowance(highest), true};
}

Estimate allowingForCacheEdge(Estimate estimate, const RunRecord& record, const Point& point,
                              const std::string& metric) {
    const std::string& x = record.start.request.x;
    if (!isFromCpu(record) || !point.has(flags::cache) || point.has(flags::brief) ||
        describeParameter(record, x).kind != Kind::Bytes) {
        return estimate;
    }
    // The x axis changes fastest, so a point's neighbours on its curve lie beside it in the run.
    const std::ptrdiff_t place = &point - record.points.data();
    for (const std::ptrdiff_t beside : {place - 1, place + 1}) {
        const Point& other =
            record.points[std::clamp<std::ptrdiff_t>(beside, 0, std::ssize(record.points) - 1)];
        const std::int64_t* size = numberIn(other.params.at(x));
        const double sizes =
            size && numberIn(point.params.at(x)) ? static_cast<double>(*size) / point.number(x) : 0;
        if (const double* figure = other.metrics.find(metric);
            figure && *figure > 0 && sizes >= 0.5 && sizes <= 2) {
            estimate.low = std::min(estimate.low, *figure);
            estimate.high = std::max(estimate.high, *figure);
        }
    }
    return estimate;
}

} // namespace stridescope
