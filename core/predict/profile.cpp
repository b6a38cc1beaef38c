#include "core/predict/profile.h"

#include "core/model/work.h"

#include <cmath>
#include <utility>

namespace stridescope::predict {
namespace {

// Latencies, in cycles.
constexpr double firstCacheCycles = 33;
constexpr double sharedCycles = 24;
constexpr double branchCycles = 12;
constexpr double barrierCycles = 25; ///< And one more for each warp.
/// Registers can hold only so many values that are under way.
constexpr double loadsAtOnce = 16;

/// When a value is there, counted from the start of its region.
struct Ready {
    double cycles = 0;
    std::size_t rounds = 0; ///< Of loads, one after another.

    void follow(const Ready& other) {
        cycles = std::max(cycles, other.cycles);
        rounds = std::max(rounds, other.rounds);
    }
};

/// Follows one warp through a region of code, in which an instruction waits only for its sources.
class Region {
public:
    explicit Region(std::size_t names) : m_values(names) {}

    void begin() {
        ++m_number;
        m_rounds.clear();
        m_end = {};
        m_stored = {};
        m_busyCycles = 0;
    }

    /// `share` says how often the step runs when the region does.
    void add(const Step& step, const Tally& tally, double share) {
        Ready ready;
        step.source->forEachRegister([&](std::size_t name, bool isWritten) {
            !isWritten&& m_values[name].first == m_number ? ready.follow(m_values[name].second)
                                                          : void();
        });
        double latency = step.latency;
        if (tally.reach != Reach::Nothing && tally.runs > 0) {
            latency = access(step, tally, share, ready);
        }
        ready.cycles += latency;
        step.source->forEachRegister([&](std::size_t name, bool isWritten) {
            isWritten ? void(m_values[name] = {m_number, ready}) : void();
        });
        m_end.follow(ready);
        // One warp alone cannot issue in every cycle.
        m_busyCycles +=
            std::max({step.cost.instructions, 2 * step.cost.logic, 8 * step.cost.special}) * 1.2;
    }

    void addTo(Demand& demand, double times) const {
        demand.path.cycles += times * (std::max(m_end.cycles, m_busyCycles) + branchCycles);
        for (const Round& round : m_rounds) {
            const double parts = std::ceil(round.loads / loadsAtOnce);
            // The slowest of several loads takes longer than an average one.
            const auto waitsFor = [&](double misses) {
                return std::min(misses, parts) *
                       (1 + 0.1 * std::log2(std::max(misses / parts, 1.0)));
            };
            demand.path.waits += times * waitsFor(round.misses);
            demand.path.memoryWaits += times * waitsFor(round.memoryMisses);
        }
    }

private:
    /// Loads that need none of each other are waited for together.
    struct Round {
        double loads = 0;
        double misses = 0;
        double memoryMisses = 0;
    };

    /// Gives its latency within the compute unit.
    double access(const Step& step, const Tally& tally, double share, Ready& ready) {
        const double passes = tally.passes / tally.runs;
        m_busyCycles += passes * share;
        // A load cannot pass a store that might be to the same place.
        if (!step.source->has("nc") && tally.reach != Reach::Constant) {
            Ready& stored = m_stored.at(static_cast<std::size_t>(tally.reach));
            ready.follow(stored);
            tally.motion == Motion::Read ? void() : stored.follow(ready);
        }
        if (tally.motion == Motion::Write ||
            (tally.motion == Motion::Atomic && tally.missedRequests == 0 &&
             tally.reach == Reach::Global)) {
            return 0;
        }
        if (tally.reach == Reach::Shared || tally.reach == Reach::Constant) {
            return tally.reach == Reach::Constant && step.isUniform ? 0 : sharedCycles + 2 * passes;
        }
        m_rounds.resize(std::max(m_rounds.size(), ready.rounds + 1));
        Round& round = m_rounds[ready.rounds++];
        const double misses = share * tally.missedRequests / tally.runs;
        round.loads += share;
        round.misses += misses;
        // A request waits for main memory if any of its sectors does, or another block's that
        // needs the same has only just asked for it.
        round.memoryMisses +=
            misses * std::min(2 * tally.movedBytes / std::max(32 * tally.readSectors, 1e-9), 1.0);
        return firstCacheCycles + passes;
    }

    std::vector<std::pair<std::size_t, Ready>> m_values; ///< With the region that wrote each.
    std::array<Ready, 5> m_stored;                       ///< For each reach.
    std::size_t m_number = 0;
    std::vector<Round> m_rounds;
    Ready m_end;
    double m_busyCycles = 0;
};

double entriesOf(const Loop& loop, const Profile& profile) {
    // Where the way back has a condition, that is run in the last round too.
    const double entries = profile.tallies[loop.first].runs - profile.tallies[loop.last].runs;
    return entries > 0 || loop.first == 0 ? std::max(entries, 1e-9)
                                          : std::max(profile.tallies[loop.first - 1].runs, 1.0);
}

void addPath(const MachineCode& code, const Profile& profile, Demand& demand) {
    const std::vector<Tally>& tallies = profile.tallies;
    Region region(code.mostNames);
    for (std::size_t first = 0, end = 1; first < tallies.size(); first = end++) {
        double times = tallies[first].longest;
        for (; end < tallies.size() && !code.steps[end].beginsRegion; ++end) {
            times = std::max(times, tallies[end].longest);
        }
        if (times == 0) {
            continue;
        }
        const auto loop =
            std::ranges::find(code.loops, std::pair(first, end - 1),
                              [](const Loop& each) { return std::pair(each.first, each.last); });
        const double each =
            loop == code.loops.end() ? 1 : tallies[first].runs / entriesOf(*loop, profile);
        const int rounds = each < 4 ? 1 : static_cast<int>(std::min<double>(each, loop->unrolled));
        region.begin();
        for (int round = 0; round < rounds; ++round) {
            for (std::size_t at = first; at < end; ++at) {
                tallies[at].longest > 0
                    ? region.add(code.steps[at], tallies[at], tallies[at].longest / times)
                    : void();
            }
        }
        region.addTo(demand, times / rounds);
        if (const ptx::Instruction& last = *code.steps[end - 1].source;
            last.opcode.starts_with("bar") && !last.has("warp")) {
            demand.path.barriers += times;
            demand.path.cycles += times * (barrierCycles + amount(demand.simdGroupsPerGroup));
        }
    }
}

void addAccess(const Tally& tally, Demand& demand) {
    auto& each = demand.each;
    const double share = 1 / amount(demand.simdGroupsPerGroup);
    const double groups = amount(demand.groups);
    if (tally.reach == Reach::Shared) {
        each.localAccesses += share * tally.runs;
        each.localRequests += share * tally.fewestPasses;
        each.localPasses += share * tally.passes;
        return;
    }
    if (tally.reach == Reach::Constant) {
        each.constantPasses += share * tally.passes;
        return;
    }
    each.globalRequests += share * tally.runs;
    each.lines += share * tally.lines;
    each.cachePasses += share * tally.passes;
    each.fewestCachePasses += share * tally.fewestPasses;
    each.readSectors += share * tally.readSectors;
    each.readLines += share * tally.readLines;
    const double written = tally.motion == Motion::Write ? tally.sectors : 0;
    each.writtenSectors += share * written;
    each.partlyWrittenLines += share * tally.partlyWrittenLines;
    each.atomicSectors += tally.motion == Motion::Atomic ? share * tally.sectors : 0;
    each.privateSectors +=
        tally.reach == Reach::Private ? share * (written + tally.readSectors) : 0;
    demand.requestedBytes += tally.reach == Reach::Global ? groups * tally.bytes : 0;
    demand.movedBytes += groups * tally.movedBytes;
    demand.storedBytes += groups * tally.storedBytes;
    demand.askedBytes += groups * tally.askedBytes;
    demand.rereadBytes += groups * tally.rereadBytes;
    demand.memoryVisits += groups * tally.visits;
    demand.atomicTurns += groups * tally.atomicTurns;
}

} // namespace

Demand demandOf(const MachineCode& code, const Profile& profile) {
    Demand demand = profile.launch;
    const double share = 1 / amount(demand.simdGroupsPerGroup);
    double lanes = 0;
    for (std::size_t at = 0; at < code.steps.size(); ++at) {
        const Step& step = code.steps[at];
        const Tally& tally = profile.tallies[at];
        const Tally& issued = profile.tallies[step.issuedWith.value_or(at)];
        demand.each.add(step.cost, share * issued.runs);
        demand.path.codeInstructions += issued.runs > 0 ? step.cost.instructions : 0;
        lanes += step.cost.instructions * share * issued.lanes;
        demand.flops += step.source->flops() * tally.lanes * amount(demand.groups);
        if (tally.reach != Reach::Nothing) {
            addAccess(tally, demand);
            // An access that no lane makes still goes through the queue.
            demand.each.otherPasses += share * (issued.runs - tally.runs);
        } else if (step.source->opcode.starts_with("bar") && !step.source->has("warp")) {
            demand.each.otherPasses += 0.4 * share * tally.runs + 3 * share * tally.longest;
        } else if (step.source->opcode == "shfl") {
            demand.each.otherPasses += share * tally.runs;
        } else if (step.source->opcode == "match" && step.source->has("any")) {
            // On an H100 it takes two cycles for each different value.
            demand.each.otherPasses += 2 * share * tally.passes;
        }
    }
    for (const Loop& loop : code.loops) {
        if (const Tally& first = profile.tallies[loop.first]; loop.hasRemainder && first.runs > 0) {
            const double entries = entriesOf(loop, profile);
            const double more = share * (10 * entries + 5 * std::min(first.runs, 1.5 * entries));
            demand.each.add({.instructions = 1, .logic = 0.4}, more);
            lanes += more * first.lanes / first.runs;
        }
    }
    demand.activeLanes = lanes / std::max(demand.each.instructions, 1e-9);
    addPath(code, profile, demand);
    return demand;
}

} // namespace stridescope::predict
