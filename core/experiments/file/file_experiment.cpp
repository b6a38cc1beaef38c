#include "core/experiments/file/file_experiment.h"

#include "core/compile/compiler.h"
#include "core/experiments/toolkit.h"
#include "core/language/contents.h"
#include "core/language/outline.h"
#include "core/language/parameter_lines.h"
#include "core/language/proposal.h"
#include "core/model/planner.h"
#include "core/model/strings.h"
#include "core/model/terms.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

std::string noHeaderText(const Source& source) {
    if (source.language() == Language::Cuda && hasMain(source.text())) {
        return fmt::format(
            "{} has a main function and no header, so run it as a whole program, with "
            "stridescope-cli simulate. To measure one of its kernels, open it in the window, press "
            "Run, "
            "and choose \"Make an experiment of this launch\".",
            inQuotes(source.name()));
    }
    constexpr std::size_t mostKernels = 12;
    const HeaderProposal first = proposeHeader(source);
    std::string text =
        fmt::format("{} has no header, which says how to launch its kernel. This one is a "
                    "guess. Check it, and put it at the top of the file:\n\n{}",
                    inQuotes(source.name()), first.text());
    for (const std::string& kernel :
         std::span(first.kernels).first(std::min(first.kernels.size(), mostKernels))) {
        try {
            text += kernel == first.runs.front().kernel
                        ? ""
                        : fmt::format("\nOr, for the kernel {}:\n\n{}", kernel,
                                      proposeHeader(source, kernel).text());
        } catch (const SourceError& error) {
            text +=
                fmt::format("\nThere is no guess for the kernel {}. {}\n", kernel, error.what());
        }
    }
    return text;
}

std::vector<Metric> metricsOf(const Header& header) {
    std::vector<Metric> metrics = fileMetrics();
    // Counting each buffer once says little of a kernel that reads its data many times.
    if (header.bytes) {
        std::swap(metrics[0], metrics[1]);
    }
    if (!header.flops) {
        metrics.resize(2);
    } else if (!header.bytes || header.flops->line() < header.bytes->line()) {
        std::rotate(metrics.begin(), metrics.begin() + 2, metrics.begin() + 3);
    }
    return metrics;
}

void derive(Point& point) {
    point.metrics.set(figures::kernelTime, point.medianSeconds * 1e3);
    if (const double* intensity = point.metrics.find(figures::intensity)) {
        point.metrics.set(figures::flopRate,
                          *intensity * amount(point.bytes) / point.medianSeconds / 1e9);
    }
}

Work workOf(const Header& header, const Scope& scope) {
    const FilePoint point = filePointOf(header, scope.all(), factsOf(scope));
    Work work{.bytes = amount(point.bytes),
              .steps = amount(header.steps ? (*header.steps)(point.values) : point.flops)};
    for (const PlannedLaunch& launch : point.launches) {
        work.groupSize = volumeOf(launch.groupSize);
        work.items = std::max(work.items, volumeOf(launch.groups) * work.groupSize);
    }
    return work;
}

std::string problemOf(const KernelFile& file, const Scope& scope) {
    const Header& header = file.header;
    try {
        checkFits(filePointOf(header, scope.all(), factsOf(scope)), scope.device(),
                  file.source.language());
        if (header.needsReference()) {
            checkFits(filePointOf(header, ofReference(header, scope.all()), factsOf(scope)),
                      scope.device(), file.source.language());
        }
        // Its formula can fail too.
        workOf(header, scope);
        return {};
    } catch (const SourceError& error) {
        return error.what();
    }
}

} // namespace

Experiment declaredBy(const std::shared_ptr<const KernelFile>& file) {
    const Header& header = file->header;
    const Description& words = header.description;
    Experiment experiment{
        .title = words.title,
        .summary = words.summary,
        .guide = std::string(trimmed(words.guide)),
        .onCpu = words.onCpu,
        .bytesCounted = words.bytesCounted,
        .file = file,
        .parameters = header.parameters,
        .metrics = metricsOf(header),
        .axes = {header.axis},
        .suggestedSeries = header.series,
        .smallCase = header.smallCase,
        .recorded = header.recorded,
        .check = [file](const Scope& scope) { return problemOf(*file, scope); },
        .work = [file](const Scope& scope) { return workOf(file->header, scope); },
        .derive = derive};
    std::vector<std::string*> prose{&experiment.summary, &experiment.guide, &experiment.onCpu,
                                    &experiment.bytesCounted};
    for (Parameter& parameter : experiment.parameters) {
        prose.insert(prose.end(), {&parameter.label, &parameter.unit, &parameter.help});
    }
    for (std::string* text : prose) {
        *text = withPlaceholders(*text);
    }
    if (header.variants().size() == 1 && header.axis != variantKeyName &&
        header.series != variantKeyName) {
        experiment.parameters.pop_back();
    }
    return experiment;
}

SharedExperiment fileExperiment(const Source& source) {
    const std::string& name = source.name();
    source.checkSize();
    if (headerText(source.text()).empty()) {
        throw SourceError(0, noHeaderText(source));
    }
    const auto file = std::make_shared<const KernelFile>(source);
    Experiment experiment = declaredBy(file);
    const auto unlessGiven = [](std::string& text, const std::string& usual) {
        text = text.empty() ? usual : text;
    };
    experiment.id = name;
    experiment.topic = "Your kernel file";
    unlessGiven(experiment.title, printable(name));
    unlessGiven(experiment.summary,
                fmt::format("The kernels of {}, launched as its header says.", inQuotes(name)));
    unlessGiven(experiment.guide,
                "The Code page shows what each line of this file costs a GPU. Each run line of the "
                "header is a variant, whose result is compared with that of the first.");
    unlessGiven(experiment.onCpu, "A CPU has no ⟦SIMD group⟧s and no banks, so it may rank the "
                                  "variants differently from a GPU.");
    unlessGiven(experiment.bytesCounted,
                file->header.bytes ? inQuotes(file->header.bytes->text()) + ", as the header says."
                                   : "each in and out buffer once, and each inout buffer twice.");
    // The trace of a point must see the same input, so it is that of the seed and no secret.
    experiment.prepare = [file](const Scope& scope, const Bench& bench) {
        return fileWorkload(*file, *file, scope.all(), inputKey(bench.sampler.settings.seed), bench,
                            true);
    };
    return std::make_shared<Experiment>(std::move(experiment));
}

SharedExperiment headerlessExperiment(const std::string& name) {
    Experiment experiment = *fileExperiment({name, "//@ run none: none<<<1, 1>>>()"});
    experiment.summary = "This file has no header yet, so it has no sliders.";
    experiment.check = [](const Scope&) { return "This file has no header that can be read."; };
    return std::make_shared<Experiment>(std::move(experiment));
}

SharedExperiment declaredExperiment(const Catalogue& catalogue, const std::string& id,
                                    const Source& source) {
    // One of the catalogue's shares no ownership, because that keeps every experiment.
    return source.name() != id || id.empty()
               ? SharedExperiment(SharedExperiment(), &catalogue.named(id))
               : fileExperiment(source);
}

} // namespace stridescope
