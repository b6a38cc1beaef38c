#include "core/model/planner.h"

#include "core/model/errors.h"
#include "core/model/limits.h"
#include "core/model/settings.h"
#include "core/model/strings.h"
#include "core/model/units.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

/// More curves than this cannot be told apart.
constexpr std::size_t mostDefaultSeries = 6;

const Parameter& declared(const Experiment& experiment, const std::string& key) {
    if (const Parameter* parameter = findParameter(experiment.parameters, key)) {
        return *parameter;
    }
    throw InputError(fmt::format("{} has no parameter {}. It has {}.", experiment.id, inQuotes(key),
                                 joined(listOf(experiment.parameters, &Parameter::key), ", ")));
}

Request checkedRequest(const Experiment& experiment, const Devices& devices, Request request) {
    const Keyed<Values> given = std::exchange(request.values, {});
    for (auto [key, values] : given) {
        const Parameter& parameter = declared(experiment, key);
        if (values.empty()) {
            throw InputError(key + " has no value.");
        }
        for (Value& value : values) {
            value = checkedValue(parameter, value);
        }
        request.values.set(key, values);
    }
    for (const std::string& key : {request.x, request.series}) {
        if (!key.empty()) {
            declared(experiment, key);
        }
    }
    const Parameter* twin = mirrorOf(experiment, request.x);
    if (!request.x.empty() &&
        (request.x == request.series || (twin && twin->key == request.series))) {
        throw InputError(request.x + " cannot be both the x axis and the series.");
    }
    if (devices.size() > 1 && !experiment.spansDevices) {
        throw InputError(fmt::format("{} runs on one device at a time, and {} were named.",
                                     experiment.id, devices.size()));
    }
    if (!request.source.empty() && !experiment.takesSource()) {
        throw InputError(experiment.id + " times no kernel, so there is none to edit.");
    }
    if (!request.binary.empty() && (!experiment.standalone || !request.source.empty())) {
        throw InputError(experiment.standalone
                             ? "A run takes either an edited kernel or a binary, and not both."
                             : experiment.id + " cannot run a binary. Only streams can.");
    }
    request.source.checkSize();
    request.settings = resolvedSettings(request.settings);
    request.hurried = false;
    request.devices = listOf(devices, &DeviceInfo::number);
    return request;
}

/// Chooses the axes, and gives the parameters to sweep with the x axis last.
std::vector<std::string> chooseSweeps(const Experiment& experiment, Request& request) {
    std::vector<std::string> swept;
    const auto add = [&](const std::string& key) {
        if (!key.empty()) {
            addIfNew(swept, key);
        }
    };
    add(request.x);
    for (const auto& [key, values] : request.values) {
        if (values.size() > 1 && key != request.series) {
            add(key);
        }
    }
    if (std::ranges::all_of(
            swept, [&](const std::string& key) { return isAmong(key, experiment.axes); })) {
        for (const std::string& key : experiment.axes) {
            if (!request.values.contains(key) && key != request.series) {
                add(key);
            }
        }
    }
    if (request.x.empty()) {
        const auto axis = std::ranges::find_first_of(experiment.axes, swept);
        if (axis != experiment.axes.end()) {
            request.x = *axis;
        } else if (!swept.empty()) {
            request.x = swept.front();
        } else if (request.series != experiment.axes.front()) {
            request.x = experiment.axes.front();
        } else {
            request.x = std::exchange(request.series, {});
        }
    }
    add(request.series);
    std::erase(swept, request.x);
    if (request.series.empty() && !swept.empty()) {
        request.series = swept.front();
    }
    swept.push_back(request.x);
    return swept;
}

void checkPointCount(std::size_t count) {
    if (count > limits::pointsPerRun) {
        throw InputError(fmt::format(
            "This sweep has {} points or more, and the limit is {} per run.",
            formatCount(static_cast<std::int64_t>(count)), formatCount(limits::pointsPerRun)));
    }
}

Params fixedValues(const Request& request) {
    Params fixed;
    for (const auto& [key, values] : request.values) {
        if (values.size() == 1) {
            fixed.set(key, values.front());
        }
    }
    return fixed;
}

/// The given values of every point. A default sweep may differ from curve to curve.
std::vector<Params> combinations(const Experiment& experiment, const Devices& devices,
                                 const Request& request, const std::vector<std::string>& swept) {
    std::vector<Params> result{fixedValues(request)};
    for (const std::string& key : swept) {
        const Parameter& parameter = declared(experiment, key);
        const Values* named = request.values.find(key);
        const bool isMap = experiment.axes.size() > 1 && isAmong(key, experiment.axes);
        const bool thin = key != request.x && parameter.kind != Kind::Choice && !isMap;
        std::vector<Params> longer;
        for (const Params& partial : result) {
            const Scope scope(experiment.parameters, devices, partial);
            Values values = named ? *named : defaultSweep(parameter, scope);
            if (values.empty()) {
                // Something else is past a limit; this point will say what.
                values = {scope.value(key)};
            } else if (!named && thin) {
                values = thinned(values);
            }
            checkPointCount(longer.size() + values.size());
            for (const Value& value : values) {
                longer.push_back(partial);
                longer.back().set(key, value);
            }
        }
        result = std::move(longer);
    }
    return result;
}

/// A note for each default sweep of a size that ends early for want of memory.
std::vector<Note> reducedSweeps(const Experiment& experiment, const Devices& devices,
                                const Plan& plan, const std::vector<std::string>& swept) {
    // Not so much that the defaults of a larger class of device would apply.
    Devices roomy = devices;
    for (DeviceInfo& device : roomy) {
        device.maxBufferBytes = device.memoryBytes = std::max(device.memoryBytes, 6 * GiB);
        device.availableBytes = 0;
    }
    std::vector<Note> notes;
    for (const std::string& key : swept) {
        const Parameter& parameter = declared(experiment, key);
        if (plan.request.values.contains(key) || !parameter.ceiling || !parameter.doubles()) {
            continue;
        }
        const Params fixed = fixedValues(plan.request);
        const Values wanted = defaultSweep(parameter, {experiment.parameters, roomy, fixed});
        const Value last = std::ranges::max(distinctValues(plan.points, key));
        const Values fitting = defaultSweep(parameter, {experiment.parameters, devices, fixed});
        if (!wanted.empty() && last < wanted.back() && fitting != wanted) {
            notes.emplace_back(
                ReducedDefault{key, parameter.kind, true, *numberIn(wanted.back()), *numberIn(last),
                               parameter.ceiling({experiment.parameters, devices, fixed}).reason});
        }
    }
    return notes;
}

/// Writes the defaults into the request wherever a plain list of values can express them.
void resolve(const Experiment& experiment, const std::vector<std::string>& swept, Plan& plan) {
    std::size_t product = 1;
    for (const std::string& key : swept) {
        product *= distinctValues(plan.points, key).size();
    }
    Keyed<Values> resolved;
    for (const Parameter& parameter : experiment.parameters) {
        const Values values = distinctValues(plan.points, parameter.key);
        const Parameter* twin = mirrorOf(experiment, parameter.key);
        const bool twinSpeaks =
            twin && (resolved.contains(twin->key) || isAmong(twin->key, swept) ||
                     plan.request.values.contains(twin->key));
        if (const Values* named = plan.request.values.find(parameter.key)) {
            resolved.set(parameter.key, *named);
        } else if (isAmong(parameter.key, swept) ? product == plan.points.size()
                                                 : values.size() == 1 && !twinSpeaks) {
            resolved.set(parameter.key, values);
        }
    }
    plan.request.values = resolved;
}

} // namespace

Values thinned(const Values& values) {
    const std::size_t step = (values.size() + mostDefaultSeries - 1) / mostDefaultSeries;
    Values kept;
    for (std::size_t i = 0; i < values.size(); ++i) {
        if ((values.size() - 1 - i) % step == 0) {
            kept.push_back(values[i]);
        }
    }
    return kept;
}

std::string pointProblem(const Experiment& experiment, const Scope& scope) {
    // The model GPU, which only plans, has no platform.
    if (experiment.needsNvidia && !scope.device().isNvidia() && !scope.device().platform.empty()) {
        return fmt::format("This experiment needs an NVIDIA GPU, and {} is not one. Choose a "
                           "recorded or a simulated GPU.",
                           scope.device().name);
    }
    std::string problem = scope.limitProblem();
    return problem.empty() && experiment.check ? experiment.check(scope) : problem;
}

const Parameter* mirrorOf(const Experiment& experiment, std::string_view key) {
    for (const Parameter& parameter : experiment.parameters) {
        if (!parameter.mirrors.empty() && parameter.mirrors == key) {
            return &parameter;
        }
        if (!parameter.mirrors.empty() && parameter.key == key) {
            return findParameter(experiment.parameters, parameter.mirrors);
        }
    }
    return nullptr;
}

Values defaultSweep(const Parameter& parameter, const Scope& scope) {
    if (parameter.sweep) {
        return parameter.sweep(scope);
    }
    if (parameter.kind == Kind::Choice) {
        return {parameter.choices.begin(), parameter.choices.end()};
    }
    if (!parameter.listed.empty()) {
        return parameter.listed;
    }
    const auto usual = std::get<std::int64_t>(scope.value(parameter.key));
    const std::int64_t lowest = scope.lowest(parameter);
    const std::int64_t highest = scope.highest(parameter);
    switch (parameter.kind) {
    case Kind::Magnitude:
        return valueRange(std::max(lowest, usual - 8), std::min(highest, usual + 2), false);
    case Kind::Integer:
        return valueRange(lowest, std::min(highest, lowest + 16), false);
    case Kind::PowerOfTwo:
        return valueRange(std::max(lowest, usual / 32), std::min(highest, usual * 16), true);
    default:
        return valueRange(std::max(lowest, floorPow2(usual) / 1024), usual, true);
    }
}

Plan planRun(const Experiment& experiment, const Devices& devices, const Request& request) {
    Plan plan{.request = checkedRequest(experiment, devices, request)};
    const std::vector<std::string> swept = chooseSweeps(experiment, plan.request);
    // A value that we chose and that cannot run is left out; one that the user chose is reported.
    // So is a missing bar.
    const bool keepAll = declared(experiment, plan.request.x).kind == Kind::Choice ||
                         std::ranges::any_of(plan.request.values, [](const auto& entry) {
                             return entry.second.size() > 1;
                         });

    std::string firstProblem;
    bool anyRuns = false;
    for (const Params& given : combinations(experiment, devices, plan.request, swept)) {
        const Scope scope(experiment.parameters, devices, given);
        PlannedPoint point{scope.all(), pointProblem(experiment, scope)};
        if (point.problem.empty() && experiment.work) {
            point.launchSeconds = estimatedSeconds(experiment.work(scope), scope.device());
        }
        if (point.problem.empty() && !anyRuns) {
            anyRuns = true;
            plan.notes = scope.reducedDefaults();
        }
        if (firstProblem.empty()) {
            firstProblem = point.problem;
        }
        if (point.problem.empty() || keepAll) {
            plan.points.push_back(std::move(point));
        }
    }
    if (!anyRuns) {
        throw InputError(firstProblem);
    }
    const std::int64_t samples = Settings(plan.request.settings).samples * std::ssize(plan.points);
    if (samples > limits::samplesPerRun) {
        throw InputError(fmt::format("This run would take {} samples, and the limit is {} per run.",
                                     formatCount(samples), formatCount(limits::samplesPerRun)));
    }
    std::ranges::copy(reducedSweeps(experiment, devices, plan, swept),
                      std::back_inserter(plan.notes));
    plan.notes.insert(plan.notes.end(), experiment.notes.begin(), experiment.notes.end());
    for (const DeviceInfo& device : devices) {
        if (device.availableCores > 0) {
            plan.notes.emplace_back(FewerCores{device.availableCores, device.computeUnits});
        }
        if (device.isSimulator()) {
            plan.notes.emplace_back(SimulatedDevice{});
        }
        if (device.isEmulator()) {
            plan.notes.emplace_back(EmulatedFpga{});
        }
    }
    if (!request.binary.empty()) {
        plan.notes.emplace_back(OfflineBinary{request.binary.filename().string()});
    }
    plan.xValues = distinctValues(plan.points, plan.request.x);
    resolve(experiment, swept, plan);
    return plan;
}

const PlannedPoint* longLaunch(const Plan& plan) {
    constexpr double longSeconds = 1;
    const auto longest = std::ranges::max_element(plan.points, {}, &PlannedPoint::launchSeconds);
    return longest->launchSeconds > longSeconds ? &*longest : nullptr;
}

Params withinLimits(const Experiment& experiment, const Devices& devices, Params wanted) {
    // Lowering one value can lower another's limit, whichever was declared first.
    for (std::size_t pass = 0; pass < 2; ++pass) {
        for (const Parameter& parameter : experiment.parameters) {
            const Value* value = wanted.find(parameter.key);
            if (value && numberIn(*value)) {
                const Scope scope(experiment.parameters, devices, wanted);
                wanted.set(parameter.key,
                           std::max(std::min(*numberIn(*value), scope.highest(parameter)),
                                    scope.lowest(parameter)));
            }
        }
    }
    return Scope(experiment.parameters, devices, wanted).all();
}

} // namespace stridescope
