// The command that writes a kernel file for a machine with no compiler.
#include "app/cli/commands.h"
#include "core/compile/file_builds.h"
#include "core/compile/source_files.h"
#include "core/model/planner.h"
#include "core/model/scope.h"
#include "core/system/files.h"

#include <fmt/format.h>

#include <set>

namespace stridescope::cli {
namespace {

/// Every combination of the given values, of the variants, and of what `run` sweeps by default.
std::vector<Params> combinationsOf(const Header& header, const Keyed<std::string>& texts) {
    constexpr std::size_t mostPoints = 100'000;
    const Devices none;
    std::vector<Params> points{{}};
    for (const Parameter& parameter : header.parameters) {
        const std::string* text = texts.find(parameter.key);
        Values values;
        if (text) {
            values = parseValues(parameter, *text);
        } else if (parameter.key == variantKeyName || parameter.key == header.axis) {
            const Scope scope(header.parameters, none, {});
            values = defaultSweep(parameter, scope);
            addIfNew(values, scope.value(parameter.key));
        }
        if (points.size() * values.size() > mostPoints) {
            throw InputError("These values make more than 100,000 combinations. Give fewer.");
        }
        for (Params point : values.empty() ? std::vector<Params>() : std::exchange(points, {})) {
            for (const Value& value : values) {
                point.set(parameter.key, value);
                points.push_back(point);
            }
        }
    }
    return listOf(points, [&](const Params& given) { return withDefaults(header, given); });
}

} // namespace

int compileFile(const Subject& subject, const Keyed<std::string>& values, const std::string& path) {
    constexpr std::size_t mostBuilds = 256;
    if (subject.source.empty()) {
        throw InputError("Name a kernel file. A built-in experiment needs no compiler.");
    }
    if (languageOf(path) != subject.source.language()) {
        throw InputError(fmt::format("The name of the output must end in {}.",
                                     endingOf(subject.source.language())));
    }
    checkWritable(path);
    KernelFile file(subject.source.withBuilds({}));
    // A header may choose its macros by the kind of device.
    std::vector<std::pair<Params, DeviceFacts>> needed;
    std::set<std::string> keys;
    for (const Params& params : combinationsOf(file.header, values)) {
        for (const DeviceFacts& facts :
             {DeviceFacts{.isNvidia = true}, DeviceFacts{}, DeviceFacts{.isCpu = true}}) {
            if (keys.insert(keyOf(buildFor(file, filePointOf(file.header, params, facts))))
                    .second) {
                needed.emplace_back(params, facts);
            }
        }
        if (keys.size() > mostBuilds) {
            throw InputError(fmt::format(
                "These values need more than {} builds. Give fewer values of the macros.",
                mostBuilds));
        }
    }
    for (const auto& [params, facts] : needed) {
        file.source = compiledFor(file, {params}, facts, true);
    }
    writeFile(path, compiledFileText(file.source));
    return exitDone;
}

} // namespace stridescope::cli
