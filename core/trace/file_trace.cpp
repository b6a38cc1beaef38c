#include "core/trace/file_trace.h"

#include "core/model/strings.h"
#include "core/system/resources.h"
#include "core/trace/result_check.h"

#include <fmt/format.h>

#include <cmath>

namespace stridescope {
namespace {

void checkSizes(const FilePoint& point, std::int64_t mostBytes) {
    std::int64_t total = 0;
    for (const PlannedBuffer& buffer : point.buffers) {
        total += buffer.isUsed ? buffer.bytes() : 0;
        if (total > mostBytes) {
            throw SourceError(buffer.line->line,
                              fmt::format("With {}, the buffers need {}. On this computer, a "
                                          "simulation of every ⟦work-group⟧ allows {}.",
                                          inQuotes(buffer.line->name), formatBytes(total),
                                          formatBytes(mostBytes)));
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
    if (trace.isSound() && trace.isWhole() && !trace.isCut && trace.groups > 0) {
        checkResult(std::move(run), reference, request, partOf(rules, share, 1), stop, trace);
    }
    return trace;
}

} // namespace

Trace traceOfFile(const KernelFile& file, const Params& params, const TraceRequest& request,
                  const Attendance& attendance) {
    const KernelFile own = file.edited(request.source, request.facts);
    const FilePoint point = filePointOf(own.header, params, request.facts);
    if (request.patience == Patience::Whole) {
        // The checks need up to three times as much again.
        checkSizes(point,
                   std::min(limits::simulatedBytes,
                            floorPow2(system::availableMemoryBytes().value_or(INT64_MAX) / 3)));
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

} // namespace stridescope
