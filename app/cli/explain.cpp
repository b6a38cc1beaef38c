// The command that models one point.
#include "app/cli/commands.h"
#include "app/cli/target.h"
#include "app/cli/terminal_run.h"
#include "core/experiments/calibration.h"
#include "core/explain/access_text.h"
#include "core/model/planner.h"
#include "core/model/strings.h"

#include <fmt/format.h>

namespace stridescope::cli {
namespace {

Params parsedValues(const Parameters& parameters, const Keyed<std::string>& texts) {
    Params values;
    for (const auto& [key, text] : texts) {
        values.set(key, parseValue(*findParameter(parameters, key), text));
    }
    return values;
}

void checkCovered(const Experiment& experiment, const Catalogue& catalogue) {
    if (!experiment.accesses) {
        std::vector<std::string> ids;
        for (const Experiment* other : picturedExperiments(catalogue)) {
            ids.push_back(other->id);
        }
        throw InputError(fmt::format("The access model does not cover {}. It covers {}.",
                                     experiment.id, joined(ids, ", ")));
    }
}

/// With the device's own defaults. Throws InputError for values past its limits.
Params pointOn(const DeviceInfo& device, const Experiment& experiment, const Params& given) {
    const Devices devices{device};
    const Scope scope(experiment.parameters, devices, given);
    if (const std::string problem = pointProblem(experiment, scope); !problem.empty()) {
        throw InputError(problem);
    }
    return scope.all();
}

/// Gives the exit code of the run.
int calibrate(const Catalogue& catalogue, const Target& target, DeviceInfo& device) {
    complain("Measuring the constants of " + device.name +
             " for the limit model. This is needed only once.");
    return runInTerminal(catalogue, *target.executor, {calibrationId, {device.number}},
                         [&](const RunRecord& record) { device = record.start.devices.front(); });
}

} // namespace

int explain(const SharedCatalogue& catalogue, const ExplainArguments& arguments) {
    const Experiment& experiment = catalogue->named(arguments.experiment);
    checkCovered(experiment, *catalogue);
    const Params assumptions = parsedValues(assumptionParameters(), arguments.assumptions);
    Params params = parsedValues(experiment.parameters, arguments.values);
    DeviceInfo device = modelGpu();
    std::optional<Target> target;
    if (!arguments.device.empty() || arguments.remote.via) {
        target = targetOf(catalogue, arguments.device, arguments.remote);
        if (target->devices.size() > 1) {
            throw InputError("explain takes one device at a time.");
        }
        device = target->device();
        params = pointOn(device, experiment, params);
    }
    // Before any calibration, so that bad assumptions are refused at once.
    const AccessPicture picture =
        pictureOf(experiment, device, params, assumptionsFor(device, assumptions));
    std::optional<LimitReport> limits;
    if (target) {
        if (!target->recorded && isModelled(experiment, device) && device.modelConstants.empty()) {
            if (const int code = calibrate(*catalogue, *target, device); code != exitDone) {
                return code;
            }
        }
        limits = {device, predictPoint(experiment, device, params)};
        const RecordedPoints* recorded =
            target->recorded ? target->recorded->find(experiment) : nullptr;
        if (const Point* point = recorded ? recorded->find(params) : nullptr) {
            limits->recordedSeconds = point->medianSeconds;
        }
    }
    print(arguments.json ? explanationJson(picture, limits) : explanationText(picture, limits));
    return exitDone;
}

} // namespace stridescope::cli
