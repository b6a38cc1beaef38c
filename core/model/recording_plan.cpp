#include "core/model/recording_plan.h"

#include "core/model/planner.h"

namespace stridescope {
namespace {

/// Each request warms the device up again, so it should hold many curves.
constexpr std::size_t mostCurves = 48;
constexpr double longestLaunchSeconds = 2;

Values placeOf(const Experiment& experiment, const Params& params) {
    return listOf(experiment.parameters,
                  [&](const Parameter& each) { return params.at(each.key); });
}

Request requestOf(const Experiment& experiment, const DeviceInfo& device,
                  const RecordedSweep& sweep) {
    Request request{.experiment = experiment.id,
                    .devices = {device.number},
                    .x = experiment.axes.front(),
                    .series = experiment.axes.size() > 1 ? experiment.axes[1]
                                                         : experiment.suggestedSeries};
    for (const auto& [key, text] : sweep.values) {
        request.values.set(key, parseValues(*findParameter(experiment.parameters, key), text));
    }
    return request;
}

} // namespace

RecordingPlan::RecordingPlan(const Experiment& experiment, const DeviceInfo& device,
                             Coverage coverage, const std::vector<Point>& present)
    : m_experiment(&experiment), m_devices{device} {
    for (const Point& point : present) {
        m_covered.insert(placeOf(experiment, point.params));
    }
    add(requestOf(experiment, device, {}));
    m_longestSeconds = longestLaunchSeconds;
    // The fullest first, because the others would cut it into many small requests.
    for (auto sweep = experiment.recorded.rbegin(); sweep != experiment.recorded.rend(); ++sweep) {
        if (sweep->coverage <= coverage) {
            add(requestOf(experiment, device, *sweep));
        }
    }
}

void RecordingPlan::add(const Request& request) {
    std::size_t curves = 1;
    const Keyed<Values>::Entry* outermost = nullptr;
    for (const auto& entry : request.values) {
        if (entry.first != request.x && entry.second.size() > 1) {
            curves *= entry.second.size();
            outermost = outermost ? outermost : &entry;
        }
    }
    if (curves > mostCurves) {
        split(request, outermost->first, outermost->second);
        return;
    }
    std::vector<PlannedPoint> points;
    try {
        points = planRun(*m_experiment, m_devices, request).points;
    } catch (const InputError&) {
        // None of them fits this device.
        return;
    }
    std::erase_if(points, [](const PlannedPoint& point) { return !point.problem.empty(); });
    const std::size_t needless = std::erase_if(points, [this](const PlannedPoint& point) {
        return point.launchSeconds > m_longestSeconds ||
               m_covered.contains(placeOf(*m_experiment, point.params));
    });
    if (points.empty()) {
        return;
    }
    if (needless > 0 && outermost) {
        split(request, outermost->first, outermost->second);
    } else if (needless > 0 && !request.series.empty() &&
               !request.values.contains(request.series)) {
        split(request, request.series, distinctValues(points, request.series));
    } else {
        m_requests.push_back(request);
        if (needless > 0) {
            m_requests.back().values.set(request.x, distinctValues(points, request.x));
        }
        for (const PlannedPoint& point : points) {
            m_covered.insert(placeOf(*m_experiment, point.params));
        }
        m_points += std::ssize(points);
    }
}

void RecordingPlan::split(const Request& request, const std::string& key, const Values& values) {
    for (const Value& value : values) {
        Request part = request;
        part.values.set(key, {value});
        add(part);
    }
}

} // namespace stridescope
