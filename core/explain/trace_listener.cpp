#include "core/explain/trace_listener.h"

#include "core/model/strings.h"
#include "core/model/units.h"

#include <fmt/format.h>

#include <numeric>
#include <utility>

namespace stridescope {
namespace {

/// The simulator describes each one at length, which takes far longer than the access.
constexpr std::int64_t mostBadAccesses = 500;

} // namespace

std::int64_t sampledGroup(std::int64_t place, std::int64_t groups) {
    if (place < 2) {
        return place * (groups - 1);
    }
    const std::int64_t inner = groups - 2;
    // The golden ratio leaves no long gaps, however early the sample ends.
    std::int64_t step = inner * 618 / 1000;
    while (std::gcd(step, inner) != 1) {
        ++step;
    }
    return 1 + (place - 2) * step % inner;
}

TraceListener::TraceListener(const TraceRequest& request, const TraceBudget& budget)
    : m_request(request), m_budget(budget), m_counter(request.assumed),
      m_faults(request.assumed.lanes) {}

int TraceListener::lineOf(const probe::Site& site) const {
    for (const int line : site.lines) {
        if (const int own = m_launch.sourceLine(line); own > 0) {
            return own;
        }
    }
    return 0;
}

std::int64_t TraceListener::launchBegins(std::int64_t groups, std::int64_t groupSize) {
    m_faults.beginLaunch(groupSize, m_trace.tracedGroups < m_trace.groups);
    m_trace.groups += groups;
    m_trace.demands.emplace_back();
    m_groups = groups;
    m_groupSize = groupSize;
    m_earlierSteps += std::exchange(m_launchSteps, 0);
    m_arrays.clear();
    // Enough for a few rounds of a tiled loop, however large the group is.
    constexpr std::int64_t fewestSteps = 1000;
    return std::max(m_budget.ofLaunch / groupSize, fewestSteps);
}

void TraceListener::loopIsCut() {
    m_trace.isCut = true;
    m_faults.noteCut();
}

std::int64_t TraceListener::groupBegins(std::int64_t place) {
    // Most faults in bounds show only in the last group.
    m_hasEnough = m_launchSteps > (place == 1 ? std::max(m_budget.ofOneGroup / 2, m_budget.ofLaunch)
                                              : m_budget.ofLaunch);
    m_group = m_launch.canChooseGroups && !m_request.whole ? sampledGroup(place, m_groups) : place;
    m_groupSteps = 0;
    m_barriers = 0;
    m_faults.beginGroup(m_group);
    return m_group;
}

void TraceListener::access(const probe::Access& access) {
    if (m_hasEnough || isQuiet(access.site)) {
        return;
    }
    const auto [known, isNew] = m_arrays.try_emplace(access.array.id);
    if (isNew) {
        known->second = m_launch.describe(access.array);
    }
    const probe::Memory memory = access.array.memory;
    if (m_launch.prepare &&
        (memory == probe::Memory::Global || memory == probe::Memory::Constant)) {
        m_dataBytes = m_launch.prepare(access);
    }
    const int line = lineOf(access.site);
    const WatchedArray& array = known->second;
    const bool isGlobal = memory == probe::Memory::Global || array.countsAsGlobal;
    if (!m_faults.check(access, line, array) || (!isGlobal && memory != probe::Memory::Local)) {
        return;
    }
    m_counter.add(access, line, array.name);
    if (isGlobal && access.motion != Motion::Write) {
        m_trace.loadedElements +=
            array.elementBytes > 0 ? ceilDiv(access.bytes, array.elementBytes) : 1;
        m_trace.atomics += access.motion == Motion::Atomic ? 1 : 0;
    }
}

void TraceListener::copied(const probe::Array& array, std::int64_t byte, std::int64_t bytes) {
    m_faults.markWritten(array, byte, bytes);
    if (!m_request.reference.empty()) {
        m_end = End::Failed;
        m_trace.failure = "The check cannot count the accesses of an asynchronous copy. Let the "
                          "⟦work-item⟧s load and store the elements themselves.";
    }
}

void TraceListener::arrives(const probe::Site& barrier, double times) {
    m_barriers += isQuiet(barrier) ? 0 : times;
    m_faults.arrive(lineOf(barrier), barrier);
}

void TraceListener::groupEnds(double instructions) {
    // The second group is the first that need not lie at an edge.
    if (m_group == 0 || (m_group == 1 && m_groups > 2)) {
        m_trace.demands.back() =
            m_counter.demand(m_groups, m_groupSize, instructions, m_request.fetchBytes);
        m_trace.demands.back().each.barriers = m_barriers / static_cast<double>(m_groupSize);
    }
    m_counter.endGroup();
    ++m_trace.tracedGroups;
    // Setting a work-item up costs the simulator as much as some dozens of instructions.
    m_launchSteps += m_groupSteps + 40 * m_groupSize;
}

bool TraceListener::goesOn(std::int64_t stepsOfGroup, std::int64_t stepsOfItem,
                           const probe::Site& where) {
    if (m_hasEnough || m_end != End::Finished) {
        return false;
    }
    m_groupSteps = stepsOfGroup;
    const int line = lineOf(where);
    m_lastLine = line > 0 ? line : m_lastLine;
    // Work-items run in turn, so the first few show early that a group is too long.
    const std::int64_t share = m_budget.ofOneGroup / m_groupSize;
    const bool isTooLong =
        stepsOfGroup > m_budget.ofOneGroup ||
        (!m_budget.isLastTry && stepsOfItem > share && stepsOfGroup > 8 * stepsOfItem);
    m_end = std::chrono::steady_clock::now() > m_budget.deadline             ? End::OutOfTime
            : m_earlierSteps + m_launchSteps + stepsOfGroup > m_budget.ofAll ? End::TooLong
            : isTooLong || m_dataBytes + m_faults.memoryBytes() > m_budget.memoryBytes
                ? End::TooLarge
            : m_faults.badAccesses() > mostBadAccesses ? End::TooManyFaults
                                                       : End::Finished;
    return m_end == End::Finished;
}

void TraceListener::fails(const std::string& reason) {
    const std::vector<std::string_view> lines = split(reason, '\n');
    m_end = End::Failed;
    m_trace.failure = "The simulator cannot run this kernel: " +
                      printable(trimmed(lines.at(std::min<std::size_t>(lines.size() - 1, 1))));
}

Trace TraceListener::finish() {
    if (m_end == End::TooManyFaults) {
        m_trace.failure = fmt::format(
            "The trace was ended after {} accesses that were out of bounds.", mostBadAccesses);
    } else if (m_end == End::TooLong) {
        m_trace.failure =
            fmt::format("The kernel was stopped on line {}, at the limit of {} instructions. Look "
                        "for an endless loop, or for a launch with far too many ⟦work-item⟧s.",
                        m_lastLine, formatCount(m_budget.ofAll));
    } else if (m_end == End::TooLarge || m_end == End::OutOfTime) {
        const std::string limit =
            m_end == End::OutOfTime
                ? fmt::format("its time limit of {} s", m_request.timeoutSeconds)
                : "its limit of time or memory for one ⟦work-group⟧";
        m_trace.failure = fmt::format("The trace reached {} on line {}. Look for an endless loop "
                                      "there, or choose a smaller size.",
                                      limit, m_lastLine);
        m_trace.errors = {
            {{.line = m_lastLine},
             "The trace was still here when it reached its limit. Is this an endless loop?"}};
    }
    if (m_end != End::Finished) {
        m_counter.abandonGroup();
        m_trace.demands.clear();
    }
    m_trace.accesses = m_counter.accesses();
    m_trace.problems = m_faults.problems();
    return m_trace;
}

} // namespace stridescope
