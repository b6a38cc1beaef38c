#include "core/model/recorded_planner.h"

#include <set>

namespace stridescope {
namespace {

Wish wishOf(const Experiment& experiment, const Request& request, const Plan& plan) {
    const RunRecord head{.start = {.request = plan.request}};
    Wish wish;
    for (const std::string& key : head.axisKeys()) {
        const Values* named = request.values.find(key);
        wish.axes.set(key, named ? plan.request.values.at(key) : Values{});
    }
    for (const Parameter& parameter : experiment.parameters) {
        const Parameter* twin = mirrorOf(experiment, parameter.key);
        const bool given = request.values.contains(parameter.key);
        const bool twinSpeaks =
            twin && (wish.axes.contains(twin->key) || request.values.contains(twin->key) ||
                     !parameter.mirrors.empty());
        if (!wish.axes.contains(parameter.key) && (given || !twinSpeaks)) {
            wish.fixed.set(parameter.key, plan.points.front().params.at(parameter.key));
            if (given) {
                wish.firm.push_back(parameter.key);
            }
        }
    }
    return wish;
}

/// Enough for a series. The default stays, because the most was recorded there.
Values fewOf(Values values, const Value& usual) {
    const Values few = thinned(values);
    std::erase_if(values,
                  [&](const Value& value) { return value != usual && !isAmong(value, few); });
    return values;
}

/// Ends each curve where its recording does.
void trimCurves(const RecordedPoints& recorded, const Wish& wish, Plan& plan) {
    const auto curveOf = [&](const PlannedPoint& point) {
        Values curve = point.params.only(wish.axes.keys()).values();
        curve.pop_back();
        return curve;
    };
    std::set<Values> drawn;
    for (const PlannedPoint& point : plan.points) {
        if (recorded.find(point.params)) {
            drawn.insert(curveOf(point));
        }
    }
    std::erase_if(plan.points, [&](const PlannedPoint& point) {
        return !recorded.find(point.params) && drawn.contains(curveOf(point));
    });
    plan.xValues = distinctValues(plan.points, plan.request.x);
}

Plan nearestPlan(const RecordedPoints& recorded, const DeviceInfo& device, Request request) {
    const Experiment& experiment = recorded.experiment();
    Plan usual = planRun(experiment, {device}, request);
    if (std::ranges::all_of(
            usual.points, [&](const PlannedPoint& point) { return recorded.find(point.params); })) {
        return usual;
    }
    const Wish wish = wishOf(experiment, request, usual);
    const Params fixed = recorded.nearestCurves(wish);
    if (std::ranges::any_of(wish.firm, [&](const std::string& key) {
            return fixed.at(key) != wish.fixed.at(key);
        })) {
        return usual;
    }
    request.x = usual.request.x;
    request.series = usual.request.series;
    for (const auto& [key, value] : fixed) {
        request.values.set(key, {value});
    }
    const Devices devices{device};
    const Scope usualValues(experiment.parameters, devices, fixed);
    for (const auto& [key, named] : wish.axes) {
        if (named.empty()) {
            const Values values = recorded.valuesOf(key, fixed);
            const bool whole = key == request.x || experiment.axes.back() == key;
            request.values.set(key, whole ? values : fewOf(values, usualValues.value(key)));
        }
    }
    try {
        Plan plan = planRun(experiment, {device}, request);
        if (wish.axes.at(request.x).empty()) {
            trimCurves(recorded, wish, plan);
        }
        return plan;
    } catch (const InputError&) {
        // No recorded values go with those of the request. The error would be about ours.
        return usual;
    }
}

} // namespace

Plan planRecordedRun(const RecordedPoints& recorded, const DeviceInfo& device,
                     const Request& request) {
    Plan plan = nearestPlan(recorded, device, request);
    plan.request.settings = recorded.recorded().settings;
    for (PlannedPoint& point : plan.points) {
        point.launchSeconds = 0;
    }
    return plan;
}

} // namespace stridescope
