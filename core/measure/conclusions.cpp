#include "core/measure/conclusions.h"

#include "core/model/scope.h"
#include "core/model/strings.h"
#include "core/text/run_text.h"

namespace stridescope {
namespace {

/// Whether nothing that the user set can have held the run below the peak. A tuned run has found
/// its own sizes and shapes, so only its choices, pads and halos count.
bool isFair(const Experiment& experiment, const RunRecord& record, bool tuned) {
    const Params defaults = Scope(experiment.parameters, record.start.devices, {}).all();
    return std::ranges::all_of(record.start.request.values, [&](const auto& entry) {
        const Kind kind = findParameter(experiment.parameters, entry.first)->kind;
        if (tuned && kind != Kind::Choice && kind != Kind::Integer) {
            return true;
        }
        if (!tuned && entry.first == experiment.axes.front()) {
            return entry.second.size() > 1;
        }
        return std::ranges::count(entry.second, defaults.at(entry.first)) > 0;
    });
}

bool anyHas(const RunRecord& record, const Flag& flag) {
    return std::ranges::any_of(record.points, [&](const Point& point) { return point.has(flag); });
}

void raisePeak(DeviceInfo& device, const RunRecord& record) {
    for (const Point& point : record.points) {
        const double* figure = point.metrics.find(figures::bandwidth);
        if (figure && *figure > device.peakGbPerS && !point.has(flags::cache) &&
            !point.has(flags::implausible)) {
            device.peakGbPerS = *figure;
            const std::optional<ControlReadings> control = controlAround(record, point);
            device.peakControlGbPerS = control ? control->slowest() : 0;
        }
    }
}

} // namespace

std::vector<Finding> findingsOf(const Experiment& experiment, const RunRecord& record) {
    std::vector<Finding> findings;
    if (!experiment.analyse) {
        return findings;
    }
    for (const Series& series : record.series()) {
        std::vector<Point> points;
        for (const std::size_t i : series.points) {
            if (record.points[i].ok()) {
                points.push_back(record.points[i]);
            }
        }
        std::ranges::sort(points, {}, [&](const Point& point) {
            return point.params.at(record.start.request.x);
        });
        std::vector<std::string> name;
        for (const auto& [key, value] : series.params) {
            name.push_back(parameterText(*findParameter(experiment.parameters, key), value));
        }
        for (Finding& finding : experiment.analyse(record.start, points)) {
            finding.series = series.params;
            finding.text.insert(0, name.empty() ? "" : joined(name, ", ") + ": ");
            findings.push_back(finding);
        }
    }
    return findings;
}

DeviceInfo measuredDevice(const Experiment& experiment, const Request& asked,
                          const RunRecord& record) {
    DeviceInfo device = record.start.devices.front();
    if (device.availableCores > 0 || device.isSimulator()) {
        return device;
    }
    // A run with a poor launch shape must not set the peak, though any run may raise it.
    const bool finds =
        experiment.peak == Peak::FoundByTuning || experiment.peak == Peak::FoundByDefaults;
    const bool meantTo = asked.tune || experiment.peak == Peak::FoundByDefaults;
    const bool measuresPeak = finds && meantTo && isFair(experiment, record, asked.tune);
    if (measuresPeak && anyHas(record, flags::implausible) && device.peakControlGbPerS == 0) {
        // Release 1.0 may have measured it on a busy machine or on one core, and did not say.
        device.peakGbPerS = 0;
    } else if (measuresPeak || (finds && device.peakGbPerS > 0)) {
        raisePeak(device, record);
    }

    std::vector<std::int64_t> levels;
    for (const Finding& finding : record.end.findings) {
        const double* bytes = finding.figures.find(figures::cacheLevel);
        if (bytes && finding.series.empty()) {
            levels.push_back(static_cast<std::int64_t>(*bytes));
        }
        if (finding.figures.contains(figures::launchSeconds)) {
            device.modelConstants = finding.figures;
        }
    }
    // A load that came and went makes a step just as a cache does.
    if (!levels.empty() && !anyHas(record, flags::drift)) {
        device.measuredCacheBytes = levels;
    }
    return device;
}

} // namespace stridescope
