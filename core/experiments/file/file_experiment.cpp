#include "core/experiments/file/file_experiment.h"

#include "core/experiments/file/file_workload.h"
#include "core/experiments/toolkit.h"
#include "core/language/proposal.h"
#include "core/model/planner.h"
#include "core/model/strings.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

Header headerOf(const std::string& name, const std::string& source) {
    checkSourceSize(source);
    if (headerText(source).empty()) {
        throw SourceError(
            0, fmt::format("{} has no header, which says how to launch its kernel. This one is a "
                           "guess. Check it, and put it at the top of the file:\n\n{}",
                           inQuotes(name), proposeHeader(source, languageOf(name)).text()));
    }
    return parseHeader(source);
}

Parameters parametersOf(const Header& header) {
    Parameters parameters = header.parameters;
    Parameter& variant = parameters.emplace_back(
        Parameter{.key = variantKeyName,
                  .label = "Variant",
                  .help = "Which run line of the header to launch. The first is the reference, and "
                          "the others must give its result.",
                  .kind = Kind::Choice});
    for (const RunLine& run : header.runs) {
        variant.choices.push_back(run.variant);
    }
    return parameters;
}

std::vector<Metric> metricsOf(const Header& header) {
    std::vector<Metric> metrics{bandwidthMetric(),
                                {kernelTimeKey, "Kernel time", "ms", Metric::Follows::Time}};
    // Counting each buffer once says little of a kernel that reads its data many times.
    if (!header.bytes) {
        std::ranges::reverse(metrics);
    }
    if (header.flops) {
        metrics.insert(metrics.begin(), {figures::flopRate, "Arithmetic rate", "GFLOP/s"});
    }
    return metrics;
}

Work workOf(const FilePoint& point) {
    Work work{.bytes = amount(point.bytes), .steps = amount(point.flops)};
    for (const PlannedLaunch& launch : point.launches) {
        work.groupSize = volumeOf(launch.groupSize);
        work.items = std::max(work.items, volumeOf(launch.groups) * work.groupSize);
    }
    return work;
}

} // namespace

SharedExperiment fileExperiment(const std::string& name, const std::string& source) {
    const auto file = std::make_shared<const KernelFile>(
        KernelFile{source, languageOf(name), headerOf(name, source)});
    const Header& header = file->header;
    Experiment experiment{
        .id = name,
        .title = header.title.empty() ? printable(name) : header.title,
        .topic = "Your kernel file",
        .summary = fmt::format("The kernels of {}, launched as its header says.", inQuotes(name)),
        .guide =
            header.guide.empty()
                ? "The Code page shows what each line of this file costs a GPU. Each run line of "
                  "the header is a variant, whose result is compared with that of the first."
                : std::string(trimmed(header.guide)),
        .onCpu = "A CPU has no SIMD groups and no banks, so it may rank the variants differently "
                 "from a GPU.",
        .bytesCounted = header.bytes ? inQuotes(header.bytes->text()) + ", as the header says."
                                     : "each in and out buffer once, and each inout buffer twice.",
        .parameters = parametersOf(header),
        .metrics = metricsOf(header),
        .axes = {variantKeyName},
        .check = [file](const Scope& scope) -> std::string {
            try {
                checkFits(filePointOf(file->header, scope.all()), scope.device());
                return {};
            } catch (const SourceError& error) {
                return error.what();
            }
        },
        .work =
            [file](const Scope& scope) { return workOf(filePointOf(file->header, scope.all())); },
        .prepare = [file](const Scope& scope,
                          const Bench& bench) { return fileWorkload(*file, scope.all(), bench); }};
    if (header.runs.size() == 1) {
        experiment.notes.emplace_back(NoReference{});
    }
    return std::make_shared<Experiment>(std::move(experiment));
}

SharedExperiment headerlessExperiment(const std::string& name) {
    Experiment experiment = *fileExperiment(name, "//@ run none: none<<<1, 1>>>()");
    experiment.summary = "This file has no header yet, so it has no sliders.";
    experiment.check = [](const Scope&) { return "This file has no header that can be read."; };
    return std::make_shared<Experiment>(std::move(experiment));
}

void checkKernelFile(const std::string& name, const std::string& source) {
    const Header header = headerOf(name, source);
    const Parameters parameters = parametersOf(header);
    const Devices none;
    for (const RunLine& run : header.runs) {
        const Params params = Scope(parameters, none, {{variantKeyName, run.variant}}).all();
        boundProgram(source, languageOf(name), header, filePointOf(header, params));
    }
}

SharedExperiment experimentFor(const Catalogue& catalogue, const std::string& id,
                               const std::string& source) {
    if (!namesKernelFile(id)) {
        // It shares no ownership, because the catalogue keeps every experiment.
        return {SharedExperiment(), &catalogue.named(id)};
    }
    checkKernelFile(id, source);
    return fileExperiment(id, source);
}

} // namespace stridescope
