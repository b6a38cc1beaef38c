#include "core/trace/solution_trace.h"

#include "core/compile/clang.h"
#include "core/language/contents.h"
#include "core/model/strings.h"
#include "core/model/work.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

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

void checkBuffers(const FilePoint& point) {
    constexpr std::int64_t ofLargeGpu = 80 * GiB;
    std::int64_t total = 0;
    for (const PlannedBuffer& buffer : point.buffers) {
        total += buffer.isUsed ? buffer.bytes() : 0;
        if (total > ofLargeGpu) {
            throw SourceError(
                buffer.line->line,
                fmt::format("With {}, the buffers need {}, which is more than a GPU has.",
                            inQuotes(buffer.line->name), formatBytes(total)));
        }
    }
    if (total > limits::checkBufferBytes) {
        throw Unsupported(fmt::format("The buffers need {}, and a check allows {}.",
                                      formatBytes(total), formatBytes(limits::checkBufferBytes)));
    }
}

/// A solution whose header has been held against the exercise's.
struct Solution {
    Solution(const TraceRequest& request, const Attendance& attendance)
        : file(request.source.withBuilds({})), reference(request.reference),
          params(withDefaults(file.header, request.params)),
          referencePoint(
              filePointOf(reference.header, withDefaults(reference.header, request.params))),
          rules(rulesFor(request, attendance)) {
        // A score must not depend on which compiler is there.
        if (findClang().empty()) {
            throw NoCompiler(noCompilerText());
        }
        const FilePoint point = filePointOf(file.header, params);
        checkSameData(point, referencePoint);
        request.patience == Patience::Whole ? checkBuffers(point) : void();
        rules.mostOfAll = limits::checkInstructions;
        // What is too large for constant memory at the full size counts as global memory in every
        // case.
        const FilePoint full = filePointOf(file.header, withDefaults(file.header, {}));
        for (std::size_t i = 0; i < full.buffers.size(); ++i) {
            if (full.buffers[i].bytes() > 64 * KiB ||
                full.buffers[i].line->role == BufferLine::Role::Scratch) {
                rules.countedAsGlobal.insert(i);
            }
        }
    }

    KernelFile file;
    KernelFile reference;
    Params params;
    FilePoint referencePoint;
    watch::Rules rules;
};

void checkSharedBytes(const FileRun& run) {
    if (run.mostSharedBytes() > limits::checkLocalBytes) {
        throw SourceError(
            0,
            fmt::format("The kernel needs {} of ⟦local memory⟧, and many GPUs have only {}.",
                        formatBytes(run.mostSharedBytes()), formatBytes(limits::checkLocalBytes)));
    }
}

} // namespace

Trace traceOfCase(const TraceRequest& request, const Attendance& attendance) {
    Solution own(request, attendance);
    own.rules.mostOfBlock = limits::caseInstructions;
    auto run = std::make_unique<FileRun>(own.file, own.params, request);
    Trace trace = run->run(own.rules, true, attendance.stop);
    checkSharedBytes(*run);
    if (trace.isSound() && trace.isWhole()) {
        checkResult(std::move(run), &own.reference, request, own.rules, attendance.stop, trace);
    }
    return trace;
}

Trace glanceAtSolution(TraceRequest request, const Attendance& attendance) {
    request.patience = Patience::Glance;
    Solution own(request, attendance);
    own.rules.mostOfAll = INT64_MAX;
    return FileRun(own.file, own.params, request).run(own.rules, false, attendance.stop);
}

std::optional<RightResult> rightResultOf(const TraceRequest& request,
                                         const Attendance& attendance) {
    const KernelFile reference(request.reference);
    watch::Rules rules = rulesFor(request, attendance);
    rules.hardware.reset();
    rules.counts = false;
    rules.mostOfAll = limits::checkInstructions;
    using enum Inputs::Kind;
    for (const Inputs inputs : {Inputs{Varied}, Inputs{Varied, true}, Inputs{}}) {
        FileRun run(reference, withDefaults(reference.header, request.params), request, inputs);
        const Trace trace = run.run(rules, false, attendance.stop);
        if (std::optional<Results> results = trace.isSound() && trace.isWhole()
                                                 ? resultsOf(run, inputs.kind != Usual)
                                                 : std::nullopt) {
            return RightResult{inputs, std::move(*results)};
        }
    }
    return std::nullopt;
}

void compareLarge(const Header& reference, const FilePoint& point,
                  const std::function<std::span<const std::byte>(std::size_t)>& own,
                  const Results& right, Trace& trace) {
    std::int64_t inputs = 0;
    for (const PlannedBuffer& buffer : point.buffers) {
        inputs += buffer.line->startsFilled() ? buffer.count : 0;
    }
    for (std::size_t i = 0; i < right.size(); ++i) {
        if (right[i].empty()) {
            continue;
        }
        const PlannedBuffer& buffer = point.buffers[i];
        const double size = buffer.line->type.typicalSize(right[i]);
        Evidence evidence;
        const std::string text =
            difference(point, i, own(i), right[i], {reference.tolerance, size, false}, evidence);
        // Each term of a sum may lose half a digit, in the reference too.
        const double mostRounding = std::min(
            amount(inputs) / amount(buffer.count) * buffer.line->type.lastDigit() / 2, 0.25);
        if (!text.empty()) {
            trace.wrongResult = text;
            trace.evidence = std::make_shared<Evidence>(std::exchange(evidence, {}));
            trace.mayBeRounding =
                difference(point, i, own(i), right[i], {mostRounding, size, false}, evidence)
                    .empty();
            if (!trace.mayBeRounding) {
                return;
            }
        }
    }
}

Trace traceAgainst(const RightResult& right, const TraceRequest& request,
                   const Attendance& attendance) {
    Solution own(request, attendance);
    own.rules.mostOfBlock = limits::blockInstructions;
    FileRun run(own.file, own.params, request, right.inputs);
    Trace trace = run.run(own.rules, false, attendance.stop);
    checkSharedBytes(run);
    if (trace.isSound() && trace.isWhole()) {
        trace.wrongResult = writtenInput(trace, own.file.header);
    }
    if (trace.isSound() && trace.isWhole()) {
        compareLarge(
            own.reference.header, own.referencePoint,
            [&](std::size_t buffer) { return run.content(buffer); }, right.buffers, trace);
    }
    const auto evidence = std::make_shared<Evidence>(trace.evidence ? *trace.evidence : Evidence());
    evidence->inputs = right.inputs;
    trace.evidence = evidence;
    return trace;
}

} // namespace stridescope
