#include "core/trace/file_trace.h"

#include "core/compile/clang.h"
#include "core/language/contents.h"
#include "core/model/strings.h"
#include "core/system/resources.h"
#include "core/trace/result_check.h"

#include <fmt/format.h>

#include <cmath>

namespace stridescope {
namespace {

void checkSizes(const FilePoint& point, std::int64_t mostBytes, const char* limiter) {
    std::int64_t total = 0;
    for (const PlannedBuffer& buffer : point.buffers) {
        total += buffer.isUsed ? buffer.bytes() : 0;
        if (total > mostBytes) {
            throw SourceError(buffer.line->line,
                              fmt::format("With {}, the buffers need {}. {} allows {}.",
                                          inQuotes(buffer.line->name), formatBytes(total), limiter,
                                          formatBytes(mostBytes)));
        }
    }
}

/// Any other data could hold the answer, or make the task an easier one.
void checkSameData(const FilePoint& own, const FilePoint& reference) {
    const auto signature = [](const FilePoint& point, std::size_t i) {
        const BufferLine* line = i < point.buffers.size() ? point.buffers[i].line : nullptr;
        return !line || (line->role == BufferLine::Role::Scratch && !line->startsFilled())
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

/// The rules for a part of the work, which begins and ends at these shares of it.
watch::Rules partOf(watch::Rules rules, double from, double to) {
    rules.check = [=, whole = rules.check](double share) { whole(std::lerp(from, to, share)); };
    return rules;
}

Trace checkedTrace(std::unique_ptr<FileRun> run, const KernelFile* reference,
                   const TraceRequest& request, const watch::Rules& rules,
                   const std::stop_token& stop) {
    const double share = reference ? 1.0 / (runsToCompare + 1) : 1;
    Trace trace = run->run(partOf(rules, 0, share), true, stop);
    if (!request.reference.empty() && run->mostSharedBytes() > limits::checkLocalBytes) {
        throw Unsupported(
            fmt::format("The kernel needs {} of ⟦local memory⟧, and many GPUs have only {}.",
                        formatBytes(run->mostSharedBytes()), formatBytes(limits::checkLocalBytes)));
    }
    if (trace.isSound() && trace.isWhole() && !trace.isCut && trace.groups > 0) {
        checkResult(std::move(run), reference, request, partOf(rules, share, 1), stop, trace);
    }
    return trace;
}

} // namespace

Trace traceOfFile(const KernelFile& file, const Params& params, const TraceRequest& request,
                  const Attendance& attendance) {
    const KernelFile own = file.edited(request.source);
    const FilePoint point = filePointOf(own.header, params, request.facts);
    if (request.patience == Patience::Whole) {
        // The checks need up to three times as much again.
        checkSizes(point,
                   std::min(limits::simulatedBytes,
                            floorPow2(system::availableMemoryBytes().value_or(INT64_MAX) / 3)),
                   "On this computer, a simulation of every ⟦work-group⟧");
    }
    auto run = std::make_unique<FileRun>(own, params, request);
    const watch::Rules rules = rulesFor(request, attendance);
    if (request.source.empty()) {
        return run->run(rules, false, attendance.stop);
    }
    const bool isReference = own.source.text() == file.source.text() &&
                             point.run->variant == file.header.variants().front();
    return checkedTrace(std::move(run), isReference ? nullptr : &file, request, rules,
                        attendance.stop);
}

Trace traceOfSolution(const TraceRequest& request, const Attendance& attendance) {
    // A score must not depend on which compiler is there.
    if (findClang().empty()) {
        throw NoCompiler(noCompilerText());
    }
    const KernelFile file(request.source.withBuilds({}));
    const KernelFile model(request.reference);
    const Params params = withDefaults(file.header, request.params);
    const FilePoint point = filePointOf(file.header, params);
    checkSameData(point, filePointOf(model.header, withDefaults(model.header, request.params)));
    checkSizes(point, limits::checkBufferBytes, "A check");

    watch::Rules rules = rulesFor(request, attendance);
    rules.mostOfAll = rules.mostOfBlock = limits::checkInstructions;
    // What is too large for constant memory at the full size counts as global memory in every case.
    const FilePoint full = filePointOf(file.header, withDefaults(file.header, {}));
    for (std::size_t i = 0; i < full.buffers.size(); ++i) {
        if (full.buffers[i].bytes() > 64 * KiB ||
            full.buffers[i].line->role == BufferLine::Role::Scratch) {
            rules.countedAsGlobal.insert(i);
        }
    }
    return checkedTrace(std::make_unique<FileRun>(file, params, request), &model, request, rules,
                        attendance.stop);
}

} // namespace stridescope
