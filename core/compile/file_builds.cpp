#include "core/compile/file_builds.h"

namespace stridescope {

Build buildFor(const KernelFile& file, const FilePoint& point) {
    Build build{file.source, macrosOf(file.source, file.header, point)};
    // With the kernels of the other variants too where that cannot fail, so that one build serves
    // all.
    for (const RunLine& run : file.header.runs) {
        for (const KernelChoice& kernel : kernelChoicesOf(file.header, run, point)) {
            const bool isSafe =
                kernel.templateArguments.empty() && !run.condition &&
                std::ranges::count(file.header.runs, run.variant, &RunLine::variant) == 1;
            if (&run == point.run || isSafe) {
                build.kernels.push_back(kernel);
            }
        }
    }
    return build;
}

const KernelSignature& signatureOf(const Build& build, const Compiled& compiled,
                                   const FilePoint& point, std::size_t launch) {
    const auto first = std::ranges::find(build.kernels, point.run->line, &KernelChoice::line);
    return compiled.kernels.at(first - build.kernels.begin() + launch);
}

Source compiledFor(const KernelFile& file, const std::vector<Params>& points,
                   const DeviceFacts& facts, bool forChecks, const std::stop_token& stop) {
    Keyed<std::string> builds = file.source.builds();
    for (const Params& params : points) {
        // Every variant is compared with the reference.
        for (const Params& own : {ofReference(file.header, params), params}) {
            const FilePoint point = filePointOf(file.header, own, facts);
            Build build = buildFor(file, point);
            const std::shared_ptr<const Compiled> compiled = compile(build, stop);
            for (std::size_t launch = 0; launch < point.launches.size(); ++launch) {
                boundArguments(file.header, point, launch,
                               signatureOf(build, *compiled, point, launch));
            }
            builds.set(keyOf(build), compiled->text);
            build.optimises = false;
            try {
                forChecks ? builds.set(keyOf(build), compile(build, stop)->text) : void();
            } catch (const DeviceError&) {
                // Some inline assembly compiles only with optimisation, and nvcc gives no such
                // build.
            }
        }
    }
    return file.source.withBuilds(std::move(builds));
}

void checkWithCompiler(const KernelFile& file) {
    compiledFor(file,
                listOf(file.header.variants(),
                       [&](const std::string& variant) {
                           return withDefaults(file.header, {{variantKeyName, variant}});
                       }),
                {}, false);
}

} // namespace stridescope
