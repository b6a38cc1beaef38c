#include "core/experiments/file/simulated_result.h"

#include "core/trace/file_run.h"

#include <utility>

namespace stridescope {

Agreement compareWithSimulator(const KernelFile& file, const Params& params,
                               const FileOutputs& outputs, bool isExact, const Bench& bench) {
    // A sweep must stay quick.
    const bool isFirst =
        !std::exchange(*bench.once("has simulated", [] { return std::make_shared<bool>(); }), true);
    const TraceRequest request{.source = file.source,
                               .seed = bench.sampler.settings.seed,
                               .patience = isFirst ? Patience::Waiting : Patience::Typing,
                               .facts = factsOf(bench.session().info())};
    watch::Rules rules = rulesFor(request, {bench.sampler.stop});
    // This counts towards the point's time limit.
    rules.mostEffort = std::min<std::int64_t>(rules.mostEffort, 100'000'000);
    rules.mostOfBlock = std::min(rules.mostOfBlock, rules.mostEffort);
    std::optional<FileRun> run;
    Trace trace;
    try {
        trace = traceOrFailure(request, [&] {
            return run.emplace(file, params, request).run(rules, false, bench.sampler.stop);
        });
    } catch (const NoCompiler&) {
        return Agreement::Unknown;
    }
    if (!trace.problems.empty()) {
        // Whoever follows the run names them.
        return Agreement::Different;
    }
    // Other work-groups may go on from what a sample has written.
    const bool isFinal =
        trace.isWhole() || (run && run->point().launches.size() == 1 && trace.atomics == 0);
    if (!trace.failure.empty() || trace.isCut || !isFinal) {
        return Agreement::Unknown;
    }
    std::optional<std::string> difference;
    bool hasCompared = false;
    for (const auto& [buffer, output] : outputs) {
        Tolerance tolerance = output->tolerance();
        tolerance.relative = tolerance.relative ? tolerance.relative : run->coarseTolerance();
        tolerance.isForUsualInputs = isExact && !run->coarseTolerance();
        const auto compare = [&, &output = output](std::int64_t index, const std::byte* value) {
            hasCompared = true;
            difference = difference ? difference : output->differenceAt(index, value, tolerance);
        };
        if (const PlannedBuffer& planned = run->point().buffers[buffer];
            trace.isWhole() && planned.line->startsFilled()) {
            const std::span<const std::byte> content = run->content(buffer);
            for (std::int64_t index = 0; index < planned.count; ++index) {
                compare(index, &content[index * planned.line->type.bytes]);
            }
        } else {
            run->forEachWritten(buffer, compare);
        }
    }
    if (difference && isExact) {
        throw WrongResult(*difference + " If the simulator finds no problem in the kernel, the "
                                        "fault may be in this device's driver.");
    }
    if (difference) {
        bench.once("differs from the simulator",
                   [&] { return (bench.tell(NotAsSimulated{*difference}), true); });
    }
    return difference ? Agreement::Different : hasCompared ? Agreement::Same : Agreement::Unknown;
}

} // namespace stridescope
