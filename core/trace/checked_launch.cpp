#include "core/trace/checked_launch.h"

#include "core/model/lists.h"
#include "core/trace/source_clues.h"

namespace stridescope {
namespace {

bool isOnLineOf(const Location& a, const Location& b) {
    return a.file == b.file && a.line == b.line;
}

/// The compiler's check of an index knows the array's type, and that of an address knows the
/// access.
void addIndexFault(const Diagnostic& fault, Trace& trace) {
    const auto known = std::ranges::find_if(trace.problems, [&](const Diagnostic& each) {
        return kindOf(each.cause) == ProblemKind::OutOfBounds &&
               (isOnLineOf(each.at, fault.at) || isOnLineOf(each.at, fault.calledAt) ||
                (isFinding(fault.cause) && each.subject == fault.subject));
    });
    if (known == trace.problems.end()) {
        trace.add(fault);
    } else if (known->cause == fault.cause &&
               (known->subject == fault.subject || !isOnLineOf(known->at, fault.at)) &&
               fault.figures.at("dimensions") == 1 &&
               known->figures.at("count") != fault.figures.at("count")) {
        const Motion motion = known->deeds.front().motion;
        *known = fault;
        known->deeds.front().motion = motion;
    }
}

/// Adds the faults that tell more than the optimised run has.
void addHidden(const std::vector<Diagnostic>& faults, Trace& trace) {
    using enum Diagnostic::Cause;
    for (const Diagnostic& fault : faults) {
        // An optimiser leaves no trace of a call.
        for (Diagnostic& known : trace.problems) {
            if (known.cause == fault.cause && isOnLineOf(known.at, fault.at) &&
                known.subject == fault.subject && known.calledAt.line == 0 &&
                fault.calledAt.line > 0) {
                known = fault;
            }
        }
        if (!isAmong(fault.cause, std::array{PastTheEnd, UnsetVariable, UnsetElement, TwoBarriers,
                                             PartialBarrier}) ||
            fault.figures.contains("dimensions")) {
            continue;
        }
        // The optimised run may know the same fault by another line, or without its variable's
        // name.
        std::erase_if(trace.problems, [&](const Diagnostic& known) {
            return known.cause == fault.cause && fault.cause == UnsetVariable &&
                   known.at.column == 0;
        });
        const bool isRaced =
            fault.cause == UnsetElement &&
            std::ranges::count(trace.problems, fault.subject, &Diagnostic::subject) > 0;
        // Without an optimiser even `x > 0 ? x : 0` is a branch, whether or not its result is used.
        const bool isJudged = fault.cause == UnsetElement &&
                              std::ranges::any_of(trace.accesses, [&](const TracedAccess& each) {
                                  return each.array == fault.subject &&
                                         each.motion != Motion::Write && each.requests > 0 &&
                                         each.at.line == fault.at.line;
                              });
        if (!isRaced && !isJudged) {
            trace.add(fault);
        }
    }
    for (const Diagnostic& fault : faults) {
        if (fault.figures.contains("dimensions")) {
            addIndexFault(fault, trace);
        }
    }
    // One barrier gets one message.
    std::erase_if(trace.findings, [&](const Diagnostic& finding) {
        return std::ranges::any_of(trace.problems,
                                   [](const Diagnostic& each) {
                                       return kindOf(each.cause) == ProblemKind::BarrierDivergence;
                                   }) &&
               finding.cause == EarlyReturn;
    });
}

} // namespace

watch::Ending runChecked(const sim::Program& program, sim::Memory& memory, watch::Rules rules,
                         Trace unoptimised, const std::vector<Source::File>& files, Trace& trace) {
    rules.asWritten = std::move(unoptimised.accesses);
    for (const Diagnostic& fault : unoptimised.problems) {
        if (kindOf(fault.cause) == ProblemKind::OutOfBounds && !fault.deeds.empty()) {
            rules.asWritten.push_back({fault.at, fault.subject, {}, fault.deeds.front().motion});
        }
    }
    watch::Ending ending = watch::run(program, memory, rules, trace);
    applySourceClues(unoptimised.problems, files);
    applySourceClues(trace.problems, files);
    addHidden(unoptimised.problems, trace);
    return ending;
}

} // namespace stridescope
