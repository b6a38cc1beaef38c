#include "core/execute/simulated_check.h"

#include "core/execute/simulated_file.h"
#include "core/system/resources.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

using Role = BufferLine::Role;

/// A GPU has no more constant memory than this.
constexpr std::int64_t constantBytes = 64 * KiB;
// Each file's outputs start with another, so an element that neither writes differs.
constexpr std::byte referencePoison{0x71};
constexpr std::byte ownPoison{0xF2};

void checkSizes(const FilePoint& point) {
    std::int64_t total = 0;
    for (const PlannedBuffer& buffer : point.buffers) {
        total += buffer.bytes();
        if (total > limits::checkBufferBytes) {
            throw SourceError(buffer.line->line,
                              fmt::format("With {}, the buffers need {}. A check allows {}.",
                                          inQuotes(buffer.line->name), formatBytes(total),
                                          formatBytes(limits::checkBufferBytes)));
        }
    }
}

/// Any other data could hold the answer, or make the task an easier one.
void checkSameData(const FilePoint& own, const FilePoint& reference) {
    const auto signature = [](const FilePoint& point, std::size_t i) {
        const BufferLine* line = i < point.buffers.size() ? point.buffers[i].line : nullptr;
        return !line || (line->role == Role::Scratch && !line->startsFilled())
                   ? ""
                   : fmt::format("{} {} {}", line->name, static_cast<int>(line->role),
                                 Content::initial(point, i, 1).signature());
    };
    for (std::size_t i = 0; i < std::max(own.buffers.size(), reference.buffers.size()); ++i) {
        if (signature(own, i) != signature(reference, i)) {
            throw SourceError(i < own.buffers.size() ? own.buffers[i].line->line : 0,
                              "A solution must use the exercise's data as it is. It may add only "
                              "scratch buffers that start empty.");
        }
    }
}

void poisonOutputs(SimulatedFile& file, std::byte poison) {
    for (std::size_t i = 0; i < file.point().buffers.size(); ++i) {
        if (file.point().buffers[i].line->role == Role::Out) {
            std::ranges::fill(file.content(i), poison);
        }
    }
}

std::string difference(const PlannedBuffer& buffer, std::span<const std::byte> own,
                       std::span<const std::byte> right, double tolerance) {
    const Scalar& type = buffer.line->type;
    std::string first;
    std::int64_t count = 0;
    for (std::int64_t i = 0; i < buffer.count; ++i) {
        const std::span<const std::byte> value = own.subspan(i * type.bytes, type.bytes);
        const std::byte* wanted = &right[i * type.bytes];
        if (!type.matches(value.data(), wanted, tolerance) && count++ == 0) {
            const bool isUnwritten = std::ranges::count(value, ownPoison) == type.bytes;
            first = fmt::format("{}[{}] {}{}, and should be {}.", buffer.line->name, i,
                                buffer.placeOf(i),
                                isUnwritten ? "was not written" : "is " + type.text(value.data()),
                                type.text(wanted));
        }
    }
    return count < 2 ? first
                     : fmt::format("{} {} of the {} elements are wrong.", first, formatCount(count),
                                   formatCount(buffer.count));
}

std::string firstDifference(SimulatedFile& own, SimulatedFile& reference, double tolerance,
                            std::int64_t seed) {
    const FilePoint& point = reference.point();
    for (std::size_t i = 0; i < point.buffers.size(); ++i) {
        const BufferLine& line = *point.buffers[i].line;
        if (!line.isChecked()) {
            continue;
        }
        if (line.expected) {
            Content::expected(point, i, inputKey(seed)).write(0, reference.content(i));
        }
        if (std::string text =
                difference(point.buffers[i], own.content(i), reference.content(i), tolerance);
            !text.empty()) {
            return text;
        }
    }
    return {};
}

std::string writtenInput(const Trace& trace, const Header& header) {
    for (const TracedAccess& access : trace.accesses) {
        const auto line = std::ranges::find(header.buffers, access.array, &BufferLine::name);
        if (access.space == Space::Global && access.motion != Motion::Read &&
            line != header.buffers.end() && line->role == Role::In) {
            return fmt::format("Line {} writes to {}, which is an input and must not change.",
                               access.at.line, inQuotes(access.array));
        }
    }
    return {};
}

} // namespace

Trace checkAgainstReference(const TraceRequest& request, Session& session, probe::Probe& probe) {
    std::optional<system::MemoryLimit> limit(limits::checkMemoryBytes);
    const KernelFile file(request.source);
    const KernelFile model(request.reference);
    const Params params = withDefaults(file.header, request.params);
    const Params modelParams = withDefaults(model.header, request.params);
    const FilePoint point = filePointOf(file.header, params);
    const FilePoint modelPoint = filePointOf(model.header, modelParams);
    checkSameData(point, modelPoint);
    checkSizes(point);
    checkSizes(modelPoint);

    SimulatedFile own(file, params, request, session);
    if (const std::int64_t needed = own.localBytes(); needed > limits::checkLocalBytes) {
        throw Unsupported(
            fmt::format("The kernel needs {} of ⟦local memory⟧, and many GPUs have only 48 KiB.",
                        formatBytes(needed)));
    }
    const FilePoint full = filePointOf(file.header, withDefaults(file.header, {}));
    for (std::size_t i = 0; i < full.buffers.size(); ++i) {
        if (full.buffers[i].bytes() > constantBytes ||
            full.buffers[i].line->role == Role::Scratch) {
            own.countAsGlobal(i);
        }
    }
    poisonOutputs(own, ownPoison);
    TraceListener listener(request, {.ofOneGroup = INT64_MAX,
                                     .ofLaunch = INT64_MAX,
                                     .memoryBytes = limits::checkMemoryBytes,
                                     .deadline = std::chrono::steady_clock::now() +
                                                 std::chrono::seconds(request.timeoutSeconds),
                                     .isLastTry = true,
                                     .ofAll = limits::checkSteps});
    own.launch(probe, &listener);
    Trace trace = listener.finish();
    trace.params = params;
    if (!trace.failure.empty() || !trace.problems.empty()) {
        return trace;
    }
    trace.wrongResult = writtenInput(trace, file.header);
    if (trace.wrongResult.empty()) {
        // The reference runs on every core, and the threads' stacks would count.
        limit.reset();
        SimulatedFile reference(model, modelParams, request, session);
        poisonOutputs(reference, referencePoison);
        reference.launch(probe, nullptr);
        trace.wrongResult = firstDifference(own, reference, model.header.tolerance, request.seed);
    }
    return trace;
}

} // namespace stridescope
