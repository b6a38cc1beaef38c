// The command that follows one thread through a block's run.
#include "app/cli/target.h"
#include "core/explain/limit_model.h"
#include "core/explain/simulated_gpus.h"
#include "core/model/coordinates.h"
#include "core/model/terms.h"
#include "core/program/program_launches.h"
#include "core/text/diagnostic_text.h"
#include "core/trace/file_launches.h"
#include "core/trace/step_text.h"

#include <fmt/format.h>

namespace stridescope::cli {
namespace {

FileLaunches launchesOfFile(const Subject& subject, const StepArguments& arguments) {
    const Experiment& experiment = *subject.experiment;
    if (!experiment.file) {
        throw InputError(experiment.id + " is set up by the host, so it cannot be stepped through. "
                                         "Give a kernel file, a lab or a program.");
    }
    const DeviceInfo gpu = simulatedGpu("");
    TraceRequest request = traceRequestFor(gpu);
    request.source = subject.source;
    request.params =
        pointOn(gpu, experiment, valuesOfPoint("step", experiment.parameters, arguments.values));
    FileLaunches launches(*experiment.file, request);
    if (arguments.launch > launches.count()) {
        throw InputError(fmt::format(
            "--launch must be at most {}, which is how many this variant has.", launches.count()));
    }
    return launches;
}

} // namespace

int step(const Subject& subject, const StepArguments& arguments) {
    const std::vector<std::int64_t> blockId = coordinatesIn(arguments.block, "--block");
    const std::vector<std::int64_t> threadId = coordinatesIn(arguments.thread, "--thread");
    const LaunchSource launches = subject.experiment
                                      ? launchesOfFile(subject, arguments)
                                      : launchesOf({.project = projectOf(arguments.program),
                                                    .arguments = arguments.program.arguments});
    const auto thread = std::make_shared<int>();
    const std::unique_ptr<SteppedBlock> block =
        openBlock(atCoordinates(launches, blockId, threadId, thread), {arguments.launch - 1},
                  {arguments.order});
    const auto say = [&](const std::string& text) {
        complain(inTerms(text, termsOf(block->launch().language)));
    };
    if (block->history().halt()) {
        say(endingText(*block));
        return exitFailed;
    }
    std::string pending;
    const auto write = [&](const std::string& piece) {
        pending += piece;
        if (std::ssize(pending) > MiB) {
            print(std::exchange(pending, {}));
        }
    };
    (arguments.json ? writeStepsJson : writeStepsText)(*block, *thread, write);
    print(pending);
    for (const PlacedProblem& each : block->problems()) {
        printAside(inTerms(terminalText(each.problem), termsOf(block->launch().language)) + "\n");
    }
    if (block->history().waitsForOthers()) {
        say(endingText(*block));
    }
    return block->problems().empty() ? exitDone : exitFailed;
}

} // namespace stridescope::cli
