#include "core/measure/tuner.h"

#include "core/measure/sampler.h"
#include "core/model/errors.h"
#include "core/model/planner.h"

namespace stridescope {
namespace {

constexpr double budgetSeconds = 6;
/// A gain below this, or below the spread of either point, is taken for chance.
constexpr double leastGain = 0.002;

std::vector<std::int64_t> neighbours(const Parameter& parameter, std::int64_t value) {
    std::vector<std::int64_t> near = parameter.doubles()
                                         ? std::vector{value * 2, value / 2, value * 4, value / 4}
                                         : std::vector{value + 1, value - 1, value + 2, value - 2};
    std::erase_if(near, [&](std::int64_t number) {
        return number < parameter.min || number > parameter.max;
    });
    return near;
}

bool isFaster(const Point& challenger, const Point& best) {
    if (!challenger.ok() || !best.ok()) {
        return challenger.ok();
    }
    // The spread of a median of 16 is about a third of that of one sample.
    const double chance =
        std::max({leastGain, challenger.cv.value_or(0) / 3, best.cv.value_or(0) / 3});
    return challenger.medianSeconds < best.medianSeconds * (1 - chance);
}

} // namespace

Request tuned(const Experiment& experiment, const Devices& devices, Request request,
              const Trial& trial) {
    const Request resolved = planRun(experiment, devices, request).request;
    Params shape;
    std::vector<const Parameter*> searched;
    for (const Parameter& parameter : experiment.parameters) {
        const Values* values = resolved.values.find(parameter.key);
        if (values && values->size() == 1) {
            shape.set(parameter.key, values->front());
            if (parameter.launchShape) {
                searched.push_back(&parameter);
            }
        }
    }
    if (searched.empty()) {
        throw InputError("This run of " + experiment.id + " has no launch configuration to tune.");
    }

    std::vector<Params> tried;
    const auto measure = [&](const Params& given) {
        tried.push_back(given);
        const Scope scope(experiment.parameters, devices, given);
        return pointProblem(experiment, scope).empty() ? trial(scope.all())
                                                       : Point{.status = Status::Unsupported};
    };
    const double deadline = steadySeconds() + budgetSeconds;
    Point best = measure(shape);
    for (bool moved = true; moved;) {
        moved = false;
        for (const Parameter* parameter : searched) {
            for (const std::int64_t value :
                 neighbours(*parameter, std::get<std::int64_t>(shape.at(parameter->key)))) {
                Params candidate = shape;
                candidate.set(parameter->key, value);
                if (std::ranges::count(tried, candidate) > 0 || steadySeconds() > deadline) {
                    continue;
                }
                if (Point point = measure(candidate); isFaster(point, best)) {
                    best = std::move(point);
                    shape = candidate;
                    moved = true;
                }
            }
        }
    }
    for (const Parameter* parameter : searched) {
        request.values.set(parameter->key, {shape.at(parameter->key)});
    }
    return request;
}

} // namespace stridescope
