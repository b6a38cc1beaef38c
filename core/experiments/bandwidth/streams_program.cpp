#include "core/experiments/bandwidth/streams_workload.h"

#include "core/model/strings.h"
#include "core/opencl/kernel_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <set>

namespace stridescope {
namespace {

/// All that kernels/streams.cl declares outside its functions.
constexpr std::array declaredNames{"Piece", "Stage", "DIRECT",     "FEED",   "DRAIN",   "load",
                                   "store", "move",  "movePieces", "link",   "ndrange", "single",
                                   "feed",  "drain", "send",       "receive"};

std::vector<std::string> kernelsOf(StreamModel model) {
    switch (model) {
    case StreamModel::NdRange:
        return {"ndrange"};
    case StreamModel::Single:
        return {"single"};
    case StreamModel::Staged:
        return {"feed", "drain"};
    case StreamModel::Channels:
        break;
    }
    return {"send", "receive"};
}

std::string withOnlyKernels(const std::set<std::string>& wanted) {
    std::string text;
    bool skips = false;
    const std::string whole = editablePart("streams");
    for (const std::string_view line : split(whole, '\n')) {
        constexpr std::string_view start = "kernel void ";
        if (line.starts_with(start)) {
            skips = !wanted.contains(
                std::string(line.substr(start.size(), line.find('(') - start.size())));
        }
        text += skips ? "" : std::string(line) + "\n";
        skips = skips && line != "}";
    }
    return text;
}

/// "R1W1_v4_aligned" as "--kernel R1W1 --vector 4, aligned".
std::string valuesIn(const std::string& kernel) {
    static const std::regex name(R"(([a-z]+)_(R\dW\d)_v(\d+)_([a-z]+)(?:_d(\d+))?)");
    std::smatch found;
    if (!std::regex_match(kernel, found, name)) {
        return "the unknown kernel " + inQuotes(kernel);
    }
    const std::string model = found[1] == "feed" || found[1] == "drain" ? "staged"
                              : found[5].matched ? "channels of depth " + found.str(5)
                                                 : found.str(1);
    return fmt::format("{} ({}, vector {}, {})", found.str(2), model, found.str(3), found.str(4));
}

} // namespace

Defines streamDefines(const StreamJob& job) {
    Defines defines{{"READS", job.reads},
                    {"WRITES", job.writes},
                    {"WIDTH", job.width},
                    {"PIECES", job.vector / job.width},
                    {"ALIGNED", job.pad % job.width == 0 && job.blocks.halo % job.width == 0}};
    if (job.model == StreamModel::Channels) {
        defines.set("DEPTH", job.depth);
    }
    return defines;
}

std::string offlineSuffix(const StreamJob& job) {
    return fmt::format("_R{}W{}_v{}_{}{}", job.reads, job.writes, job.vector,
                       streamDefines(job).at("ALIGNED") != 0 ? "aligned" : "unaligned",
                       job.model == StreamModel::Channels ? fmt::format("_d{}", job.depth) : "");
}

void checkOfflineKernels(const StreamJob& job, const Programs& programs) {
    const std::vector<std::string> present = programs.offlineKernels();
    for (const std::string& kernel : kernelsOf(job.model)) {
        if (const std::string name = kernel + offlineSuffix(job);
            std::ranges::count(present, name) == 0) {
            std::set<std::string> held;
            std::ranges::transform(present, std::inserter(held, held.end()), valuesIn);
            throw Unsupported(fmt::format(
                "The binary was built for other values. This point needs {}, and it holds {}.",
                valuesIn(name), joined({held.begin(), held.end()}, ", ")));
        }
    }
}

std::string standaloneSource(const std::vector<StreamJob>& jobs) {
    if (std::ranges::any_of(jobs,
                            [&](const StreamJob& job) { return job.width != jobs[0].width; })) {
        throw InputError("One source can hold only one vector width below 16.");
    }
    std::map<std::string, std::pair<Defines, std::set<std::string>>> parts;
    for (const StreamJob& job : jobs) {
        auto& [defines, kernels] = parts[offlineSuffix(job)];
        defines = streamDefines(job);
        defines.erase("WIDTH");
        std::ranges::copy(kernelsOf(job.model), std::inserter(kernels, kernels.end()));
    }
    std::string text =
        fmt::format("#define ON_CPU 0\n#define WIDTH {}\n{}", jobs.at(0).width, preludeText());
    for (const auto& [suffix, part] : parts) {
        Keyed<std::string> macros;
        for (const auto& [name, value] : part.first) {
            macros.set(name, std::to_string(value));
        }
        for (const char* name : declaredNames) {
            macros.set(name, name + suffix);
        }
        text += "\n";
        for (const auto& [name, value] : macros) {
            text += fmt::format("#define {} {}\n", name, value);
        }
        text += withOnlyKernels(part.second);
        for (const auto& [name, value] : macros) {
            text += fmt::format("#undef {}\n", name);
        }
    }
    return text;
}

} // namespace stridescope
