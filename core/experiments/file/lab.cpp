#include "core/experiments/file/lab.h"

#include "core/experiments/file/file_experiment.h"
#include "core/experiments/rehearsal.h"
#include "core/language/parameter_lines.h"
#include "core/model/scope.h"
#include "core/model/tuning.h"
#include "core/trace/file_trace.h"
#include "kernels/embedded.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

namespace stridescope {
namespace {

constexpr const char* tunedVariant = "tuned";

/// With the buffers of all variants, so that each of them gets the same size.
bool buffersFit(const Header& header, const std::vector<std::int64_t>& values,
                const DeviceInfo& device) {
    std::int64_t total = 0;
    for (const BufferLine& line : header.buffers) {
        const PlannedBuffer buffer{&line, line.count(values)};
        total += bytesWithCopies(buffer, device);
        // An eighth is left for the driver, the screen and our own small buffers.
        if (buffer.bytes() > device.maxBufferBytes || total > device.usableBytes() / 8 * 7) {
            return false;
        }
    }
    return true;
}

/// The largest value of a size at which the buffers fit. The sizes after it are taken at their
/// defaults unless they were given, so it is the first that gives way.
Limit memoryLimit(const Header& header, std::size_t size, const Scope& scope) {
    const Parameter& own = header.parameters[size];
    if (scope.devices().empty()) {
        return {own.max};
    }
    std::vector<std::int64_t> values = valuesOf(factsOf(scope));
    for (std::size_t i = 0; i + 1 < header.parameters.size(); ++i) {
        const Parameter& other = header.parameters[i];
        const bool isKnown =
            i < size || other.kind == Kind::Choice || scope.given({other.key.c_str()});
        values.push_back(numberOf(other, isKnown ? scope.value(other.key) : other.preset(scope)));
    }
    values.push_back(0);
    const DeviceInfo& device = scope.device();
    const auto candidates = std::views::iota(own.min + 1, own.max + 1);
    const auto tooLarge = std::ranges::partition_point(candidates, [&](std::int64_t value) {
        values[factNames.size() + size] = value;
        return buffersFit(header, values, device);
    });
    return {own.min + static_cast<std::int64_t>(tooLarge - candidates.begin()),
            fmt::format("{} has {} of memory{}, and allows buffers of up to {}", device.name,
                        formatBytes(device.usableBytes()),
                        device.availableBytes > 0 ? " free for this program" : "",
                        formatBytes(device.maxBufferBytes))};
}

} // namespace

Experiment labExperiment(const std::string& fileName) {
    const std::string id = fileName.substr(0, fileName.find('.'));
    const bool isCuda = languageOf(fileName) == Language::Cuda;
    const std::string name = "labs/" + (isCuda ? fileName : id);
    const auto file = std::make_shared<KernelFile>(Source(fileName, std::string(kernelFile(name))));
    file->lab = id;
    Experiment lab = declaredBy(file);
    lab.id = id;
    lab.topic = "Course labs";
    lab.listing = {.file = name,
                   .shape = "The run lines of the header say how each variant is launched."};
    for (std::size_t i = 0; i < lab.parameters.size(); ++i) {
        Parameter& parameter = lab.parameters[i];
        if (parameter.kind == Kind::Count && parameter.listed.empty()) {
            parameter.ceiling = [file, i, declared = parameter.ceiling](const Scope& scope) {
                const Limit limit = memoryLimit(file->header, i, scope);
                return declared && declared(scope).value < limit.value ? declared(scope) : limit;
            };
        }
        if (std::ranges::count(parameter.choices, tunedVariant) > 0) {
            parameter.preset = always(tunedVariant);
        }
    }
    // A lab is in CUDA only where other GPUs lack what it teaches.
    lab.needsNvidia = isCuda;
    if (!file->header.searched.empty()) {
        // On a CPU the tuned variants are other kernels.
        lab.search = Search{[file](const DeviceInfo& device) {
                                return everyTuning(device.isCpu() ? decltype(Header::searched){}
                                                                  : file->header.searched);
                            },
                            {{variantKeyName, tunedVariant}}};
    }
    lab.prepare = [file](const Scope& scope, const Bench& bench) {
        const Source edit = file->source.withText(bench.session().programs().editedSource());
        try {
            return fileWorkload(*file, file->edited(edit, factsOf(scope)), scope.all(), bench.key,
                                bench, false);
        } catch (const NoCompiler& lack) {
            // It is no fault of the device, and a lesson can offer its recording.
            throw Unsupported(lack.what());
        }
    };
    lab.glance = keptGlances([file](const TraceRequest& request) {
        return traceOfFile(*file, request.params, request, {});
    });
    return lab;
}

} // namespace stridescope
