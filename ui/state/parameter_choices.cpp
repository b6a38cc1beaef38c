#include "ui/state/parameter_choices.h"

#include "core/model/errors.h"
#include "core/model/planner.h"

namespace stridescope {
namespace {

/// Fixes every slider where it stands, so that moving one does not drag the others' defaults.
void holdAll(ParameterChoices& state, const Devices& devices) {
    for (const auto& [key, value] : state.shown(devices)) {
        const Parameter& parameter = *findParameter(state.experiment->parameters, key);
        if (!parameter.mirrors.empty()) {
            // An opened run may have named the mirror. From here on its partner speaks for both.
            state.wanted.erase(key);
        } else if (!state.wanted.contains(key) && !state.isSwept(key)) {
            state.wanted.set(key, value);
        }
    }
}

Params unswept(const ParameterChoices& state) {
    Params params;
    for (const auto& [key, value] : state.wanted) {
        if (!state.isSwept(key)) {
            params.set(key, value);
        }
    }
    return params;
}

Values typedValues(const ParameterChoices& state, const std::string& key) {
    const std::string* typed = state.sweeps.find(key);
    return typed && !typed->empty()
               ? parseValues(*findParameter(state.experiment->parameters, key), *typed)
               : Values{};
}

/// The curves that the controls ask for, with nothing firm.
Wish wishOf(const ParameterChoices& state, const Devices& devices) {
    Wish wish;
    for (const std::string& axis : {state.series, state.x}) {
        try {
            wish.axes.set(axis, typedValues(state, axis));
        } catch (const InputError&) {
            // Running it names the fault.
            wish.axes.set(axis, {});
        }
    }
    wish.axes.erase("");
    const Scope scope(state.experiment->parameters, devices, unswept(state));
    for (const Parameter& parameter : state.experiment->parameters) {
        if (!state.isSwept(parameter.key) && parameter.mirrors.empty()) {
            wish.fixed.set(parameter.key, scope.value(parameter.key));
        }
    }
    return wish;
}

/// Moves the sliders to the nearest recorded curves, and leaves them there.
void snap(ParameterChoices& state, const Wish& wish) {
    for (const auto& [key, value] : state.recorded->nearestCurves(wish)) {
        if (findParameter(state.experiment->parameters, key)->mirrors.empty()) {
            state.wanted.set(key, value);
        }
    }
}

} // namespace

ParameterChoices::ParameterChoices(const Experiment& declared)
    : experiment(&declared), x(declared.axes.front()),
      series(declared.axes.size() > 1 ? declared.axes[1] : declared.suggestedSeries) {}

bool ParameterChoices::isSwept(const std::string& key) const {
    const Parameter* twin = mirrorOf(*experiment, key);
    return key == x || key == series || (twin && (twin->key == x || twin->key == series));
}

Params ParameterChoices::shown(const Devices& devices) const {
    if (!recorded) {
        return withinLimits(*experiment, devices, unswept(*this));
    }
    Wish wish = wishOf(*this, devices);
    for (const auto& [key, value] : wish.fixed) {
        if (wanted.contains(key)) {
            wish.firm.push_back(key);
        }
    }
    return Scope(experiment->parameters, devices, recorded->nearestCurves(wish)).all();
}

Request ParameterChoices::request(const Devices& devices) const {
    Request request{.experiment = experiment->id, .x = x, .series = series};
    for (const DeviceInfo& device : devices) {
        request.devices.push_back(device.number);
    }
    const Params values = shown(devices);
    for (const Parameter& parameter : experiment->parameters) {
        const bool isAxis = parameter.key == x || parameter.key == series;
        // A recorded curve need not have the default of an untouched slider.
        const bool isSet = recorded ? parameter.mirrors.empty() : wanted.contains(parameter.key);
        if (const Values typed = isAxis ? typedValues(*this, parameter.key) : Values{};
            !typed.empty()) {
            request.values.set(parameter.key, typed);
        } else if (isSet && !isSwept(parameter.key)) {
            request.values.set(parameter.key, {values.at(parameter.key)});
        }
    }
    return request;
}

void ParameterChoices::choose(const Devices& devices, const std::string& key, const Value& value,
                              bool strict) {
    ParameterChoices next = *this;
    const Parameter& parameter = *findParameter(experiment->parameters, key);
    // A choice may call for other sizes, so it leaves untouched sliders to their defaults.
    if (parameter.kind != Kind::Choice) {
        holdAll(next, devices);
    }
    if (recorded) {
        next.wanted.set(key, value);
        Wish wish = wishOf(next, devices);
        wish.fixed.set(key, value);
        wish.firm = {key};
        wish.wantsAllCurves = false;
        snap(*this, wish);
        return;
    }
    Params given;
    for (const auto& [other, standing] : next.shown(devices)) {
        if (next.wanted.contains(other) && !isSwept(other) && other != parameter.mirrors) {
            given.set(other, standing);
        }
    }
    given.set(key, value);
    const Scope scope(experiment->parameters, devices, given);
    std::string problem = strict ? scope.limitProblem(parameter) : "";
    if (strict && problem.empty() && !parameter.mirrors.empty()) {
        // Its partner would round it without a word.
        problem = experiment->check(scope);
    }
    if (!problem.empty()) {
        throw InputError(problem);
    }
    const std::string& stored = parameter.mirrors.empty() ? key : parameter.mirrors;
    next.wanted.set(stored, scope.value(stored));
    *this = next;
}

void ParameterChoices::setAxes(const Devices& devices, const std::string& newX,
                               const std::string& newSeries) {
    holdAll(*this, devices);
    const Parameter* twin = mirrorOf(*experiment, newX);
    x = newX;
    series = newSeries == x || (twin && twin->key == newSeries) ? "" : newSeries;
    if (recorded) {
        snap(*this, wishOf(*this, devices));
    }
    holdAll(*this, devices);
}

void ParameterChoices::setSweep(const Devices& devices, const std::string& key,
                                const std::string& text) {
    sweeps.set(key, text);
    if (recorded) {
        snap(*this, wishOf(*this, devices));
    }
}

void ParameterChoices::adoptLaunchShape(const Devices& devices, const Request& request) {
    holdAll(*this, devices);
    for (const Parameter& parameter : experiment->parameters) {
        const Values* values = request.values.find(parameter.key);
        if (parameter.launchShape && values && !isSwept(parameter.key)) {
            wanted.set(parameter.key, values->front());
        }
    }
}

void ParameterChoices::redeclare(const Experiment& declared) {
    const ParameterChoices before = std::exchange(*this, ParameterChoices(declared));
    adoptAxes({.x = before.x, .series = before.series});
    const Devices none;
    for (const auto& [key, usual] : Scope(before.experiment->parameters, none, {}).all()) {
        const Parameter* parameter = findParameter(declared.parameters, key);
        if (!parameter || Scope(declared.parameters, none, {}).value(key) != usual ||
            domainText(*parameter) !=
                domainText(*findParameter(before.experiment->parameters, key))) {
            continue;
        }
        if (const Value* value = before.wanted.find(key)) {
            wanted.set(key, *value);
        }
        if (const std::string* sweep = before.sweeps.find(key)) {
            sweeps.set(key, *sweep);
        }
    }
}

void ParameterChoices::adoptAxes(const Request& request) {
    const Parameters& known = experiment->parameters;
    x = findParameter(known, request.x) ? request.x : experiment->axes.front();
    series = findParameter(known, request.series) && request.series != x ? request.series : "";
}

void ParameterChoices::adopt(const Request& request) {
    wanted = {};
    sweeps = {};
    adoptAxes(request);
    for (const auto& [key, values] : request.values) {
        const Parameter* parameter = findParameter(experiment->parameters, key);
        if (!parameter || values.empty()) {
            continue;
        }
        try {
            if (key == x || key == series) {
                sweeps.set(key, valuesText(*parameter, values));
            } else {
                wanted.set(key, checkedValue(*parameter, values.front()));
            }
        } catch (const InputError&) {
            // A value from a later version keeps its place in the run; the slider takes a default.
            wanted.erase(key);
        }
    }
}

} // namespace stridescope
