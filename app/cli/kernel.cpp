// The command that prints an experiment's kernels.
#include "app/cli/commands.h"
#include "core/execute/local_executor.h"
#include "core/explain/access_model.h"
#include "core/model/planner.h"
#include "core/opencl/kernel_text.h"

namespace stridescope::cli {
namespace {

/// It has the defaults of the best device here, if there is one, so that `run` then asks for the
/// same kernels. The machine that compiles need not have the board, so it has none of its limits.
DeviceInfo fpgaOnPaper(const SharedCatalogue& catalogue) {
    const DeviceList list = makeLocalExecutor(catalogue)->devices();
    DeviceInfo device = modelGpu();
    device.platform = "FPGA";
    if (!list.devices.empty()) {
        const DeviceInfo best = chooseDevices(list, {}).front();
        device.kind = best.kind;
        device.maxWorkgroup = std::max(best.maxWorkgroup, device.maxWorkgroup);
    }
    return device;
}

} // namespace

int printKernel(const SharedCatalogue& catalogue, const KernelArguments& arguments) {
    const Experiment& experiment = catalogue->named(arguments.experiment);
    if (!arguments.standalone) {
        print(editablePart(experiment.listing.file));
        return exitDone;
    }
    if (!experiment.standalone) {
        throw InputError("Only streams has a source for an offline compiler.");
    }
    Request request{.experiment = experiment.id};
    for (const auto& [key, text] : arguments.values) {
        request.values.set(key, parseValues(*findParameter(experiment.parameters, key), text));
    }
    // A board takes hours to compile for, so one binary holds every kernel unless some are named.
    request.x = experiment.axes.front();
    const Devices devices{fpgaOnPaper(catalogue)};
    std::vector<Scope> points;
    for (const PlannedPoint& point : planRun(experiment, devices, request).points) {
        if (!point.problem.empty()) {
            throw InputError(point.problem);
        }
        points.emplace_back(experiment.parameters, devices, point.params);
    }
    print(experiment.standalone(points));
    return exitDone;
}

} // namespace stridescope::cli
