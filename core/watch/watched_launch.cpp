#include "core/watch/watched_launch.h"

#include "core/model/work.h"
#include "core/simulate/grid.h"
#include "core/watch/counts.h"
#include "core/watch/demand_sample.h"
#include "core/watch/races.h"
#include "core/watch/work_spread.h"

#include <numeric>

namespace stridescope::watch {
namespace {

constexpr std::int64_t mostSampledGroups = 64;

class Watcher final : public RaceObserver {
public:
    /// Without a grid it looks for no races.
    Watcher(const sim::Program& program, const Rules& rules, GridUses* grid, bool isOrdered,
            Footprints* footprints = nullptr)
        : RaceObserver(grid, isOrdered) {
        if (footprints && rules.follows) {
            m_footprints.emplace(*footprints, program);
        }
        if (rules.counts) {
            counts.emplace(program, rules.assumed, rules.countedAsGlobal, rules.asWritten);
        }
    }

    void begins(sim::Block& block) override {
        spread.begin(block);
        counts ? counts->begin(block) : void();
        RaceObserver::begins(block);
    }
    void accessed(const sim::Request& request) override {
        spread.add(request);
        counts ? counts->add(request) : void();
        RaceObserver::accessed(request);
        m_footprints ? m_footprints->add(request) : void();
    }
    void accessedPrivate(const sim::Site& site, int warp, sim::Mask lanes,
                         const sim::Row& bytes) override {
        // A build that is only tried out is not optimised, and has all its variables there.
        counts&& m_races&& lanes != 0 ? counts->addPrivate(site, warp, lanes, bytes) : void();
    }
    void ends() override {
        spread.end();
        counts ? counts->end() : void();
        RaceObserver::ends();
    }

    std::optional<Counts> counts;
    WorkSpread spread;

private:
    std::optional<Footprints::Collector> m_footprints;
};

std::vector<Counts*> countsOf(const sim::Grid& grid) {
    std::vector<Counts*> all;
    for (sim::Observer* observer : grid.observers()) {
        if (std::optional<Counts>& counts = static_cast<Watcher*>(observer)->counts) {
            all.push_back(&*counts);
        }
    }
    return all;
}

/// For a launch of which every block has run.
void addSpread(const sim::Grid& grid, const sim::Program& program, sim::Memory& memory,
               const Rules& rules, bool isOrdered, Trace& trace) {
    WorkSpread all;
    for (const sim::Observer* observer : grid.observers()) {
        all.add(static_cast<const Watcher*>(observer)->spread);
    }
    trace.workingGroups = std::max(trace.workingGroups, all.workingGroups());
    if (isOrdered) {
        // Here one block runs after another, so the first empties a queue that a GPU would share.
        trace.hasWorkQueue = trace.hasWorkQueue || 4 * all.workingGroups() < grid.blocksBegun();
    } else if (rules.hardware && trace.demands.size() == trace.launches &&
               all.mostInstructions() > 8 * grid.outcome().instructions / grid.blocksBegun()) {
        Trace busiest;
        addDemand(
            program, memory, *rules.hardware, [&] { rules.check ? rules.check(0) : void(); },
            busiest, BusyBlocks{all.busiest(), all.busyGroups()});
        if (busiest.demands.empty()) {
            trace.demands.clear();
            return;
        }
        trace.demands.back().busiest = std::make_shared<Demand>(busiest.demands.front());
        for (Mending& mending : trace.mendings) {
            if (mending.launch + 1 == trace.launches) {
                mending.demand.busiest = trace.demands.back().busiest;
            }
        }
    }
}

/// Runs more and more blocks, for as long as those so far suggest that all of them can be afforded.
void runBlocks(sim::Grid& grid, const sim::Program& program, const sim::Memory& memory,
               const Rules& rules) {
    const std::int64_t groups = volumeOf(program.launch.groups);
    const auto expected = [&](std::int64_t soFar) {
        return amount(soFar) / amount(grid.blocksBegun()) * amount(groups);
    };
    const std::int64_t touchedBefore = memory.touchedBytes();
    const auto expectedEffort = [&] {
        // Filling memory takes time too, and this weight keeps a launch within its limit.
        return expected(grid.outcome().effort) +
               std::min(expected(memory.touchedBytes() - touchedBefore) + amount(touchedBefore),
                        amount(memory.allBytes())) /
                   3;
    };
    const bool isWhole = rules.mostEffort == INT64_MAX;
    grid.run(0, isWhole && groups < mostSampledGroups ? groups : 1);
    while (grid.blocksBegun() < groups && expectedEffort() <= amount(rules.mostEffort)) {
        if (expected(grid.outcome().instructions) > 2 * amount(rules.mostOfAll)) {
            throw sim::Halt{{.at = program.launch.at,
                             .cause = Diagnostic::Cause::TooLong,
                             .figures = {{"most", rules.mostOfAll}, {"launch", 1}}}};
        }
        grid.run(grid.blocksBegun(),
                 std::min(groups - grid.blocksBegun(), (isWhole ? 1023 : 15) * grid.blocksBegun()));
    }
    const std::int64_t first = grid.blocksBegun();
    if (first == groups) {
        grid.finish();
    }
    // The second block is more typical than the first, and most faults in bounds show in the last.
    for (std::int64_t place = 0; place < std::min(groups - first - 1, mostSampledGroups) &&
                                 grid.outcome().effort < (place < 2 ? 4 : 1) * rules.sampleEffort;
         ++place) {
        grid.run(first + sampledGroup(place, groups - first), 1);
    }
}

Ending runOnce(const sim::Program& program, sim::Memory& memory, const Rules& rules, bool isOrdered,
               Trace& trace) {
    const std::int64_t groups = volumeOf(program.launch.groups);
    GridUses uses(program, memory, isOrdered);
    Footprints footprints(rules.follows);
    sim::Grid grid(
        program, memory,
        {rules.cores, isOrdered, rules.mostOfBlock, rules.mostOfAll,
         [&](std::int64_t ended) {
             rules.check ? rules.check(amount(ended) / amount(groups)) : void();
         },
         [&] { return std::make_unique<Watcher>(program, rules, &uses, isOrdered, &footprints); }});
    Ending ending;
    try {
        runBlocks(grid, program, memory, rules);
    } catch (const sim::Halt& halt) {
        ending.halt = halt.reason;
    }
    const sim::Outcome& outcome = grid.outcome();
    ending.effort = outcome.effort;
    ending.instructions = outcome.instructions;
    if (!ending.halt && grid.blocksBegun() == groups) {
        addSpread(grid, program, memory, rules, isOrdered, trace);
    }
    trace.flops += outcome.flops;
    trace.groups += groups;
    trace.tracedGroups += grid.blocksBegun();
    trace.printed += outcome.printed.substr(
        0, sim::limits::printedBytes - std::min(trace.printed.size(), sim::limits::printedBytes));
    ending.footprints = footprints.all();
    std::vector<Diagnostic> faults = usersFaultsAmong(outcome.faults);
    for (Diagnostic& fault : faults) {
        for (Deed& deed :
             std::span(fault.deeds)
                 .first(std::min<std::size_t>(fault.deeds.size(),
                                              kindOf(fault.cause) == ProblemKind::Race ? 2 : 1))) {
            const Location at = deed.at.line == 0 ? deed.at
                                                  : placeAsWritten(rules.asWritten, deed.at,
                                                                   fault.subject, deed.motion);
            fault.at = std::exchange(deed.at, at) == fault.at ? at : fault.at;
        }
    }
    sortOutRaces(faults);
    for (const Diagnostic& fault : faults) {
        fault.figures.contains("spoils") ? ending.spoilings.push_back(fault) : trace.add(fault);
    }
    // How far other cores had come when one halted depends on the clock.
    if (!(ending.halt && grid.hasRunAhead())) {
        Counts::addTo(trace, countsOf(grid));
    }
    return ending;
}

} // namespace

std::vector<Diagnostic> usersFaultsAmong(std::vector<Diagnostic> faults) {
    std::erase_if(faults, [](const Diagnostic& fault) {
        return fault.isInternal && !fault.figures.contains("address") &&
               !fault.figures.contains("null") &&
               (!fault.figures.contains("buffer") || fault.cause == Diagnostic::Cause::UnsetBuffer);
    });
    return faults;
}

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

Ending run(const sim::Program& program, sim::Memory& memory, const Rules& rules, Trace& trace) {
    if (rules.hardware) {
        addDemand(
            program, memory, *rules.hardware, [&] { rules.check ? rules.check(0) : void(); },
            trace);
    }
    ++trace.launches;
    memory.keepChanges();
    try {
        return runOnce(program, memory, rules, false, trace);
    } catch (const sim::NeedsOrder&) {
        memory.undoChanges();
        return runOnce(program, memory, rules, true, trace);
    }
}

Trace tryOut(const ptx::Module& module, const sim::Launch& launch, sim::Memory& memory,
             const Rules& rules) {
    // The first and the last block may take longer than the others.
    constexpr std::int64_t mostOfEnds = 20'000'000;
    constexpr std::int64_t mostOfOthers = 200'000;
    const std::int64_t groups = volumeOf(launch.groups);
    const std::int64_t mostOfBlock = std::min(rules.mostOfBlock / 10, mostOfEnds);
    std::optional<sim::Program> program;
    std::optional<sim::Grid> grid;
    memory.keepChanges();
    try {
        program.emplace(module, launch, memory);
        grid.emplace(
            *program, memory,
            sim::Grid::Options{
                1, true, mostOfBlock, INT64_MAX,
                [&](std::int64_t) { rules.check ? rules.check(0) : void(); },
                [&] { return std::make_unique<Watcher>(*program, rules, nullptr, true); }});
        for (std::int64_t place = 0;
             place < std::min(groups, mostSampledGroups) &&
             grid->outcome().instructions < (place < 2 ? mostOfBlock : mostOfOthers);
             ++place) {
            grid->run(sampledGroup(place, groups), 1);
        }
    } catch (const sim::Halt&) {
        // What it has found up to there still holds.
    }
    Trace trace;
    if (grid) {
        trace.problems = usersFaultsAmong(grid->outcome().faults);
        std::erase_if(trace.problems,
                      [](const Diagnostic& fault) { return fault.figures.contains("spoils"); });
        const std::vector<Counts*> counts = countsOf(*grid);
        Counts::addTo(trace, counts);
        std::ranges::for_each(counts, [&](const Counts* each) { each->addUnused(trace.accesses); });
    }
    memory.undoChanges();
    return trace;
}

} // namespace stridescope::watch
