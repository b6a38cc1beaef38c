#include "core/watch/profiler.h"

#include "core/model/work.h"
#include "core/ptx/registers.h"
#include "core/simulate/access.h"

#include <numeric>
#include <utility>

namespace stridescope::watch {
namespace {

using predict::Tally;

/// A warp makes its requests in bursts, and then others have their turn.
constexpr std::int64_t turnInstructions = 96;

double firstCacheBytes(const Hardware& hardware, const Demand& launch, std::int64_t resident) {
    const Architecture& own = architectureOf(hardware.capability);
    const std::int64_t taken = resident * (launch.localBytes + own.reservedBytes);
    return 0.9 * amount(own.firstCacheBytes - std::min(roundUp(taken, 16 * KiB), own.localBytes));
}

bool isPrivate(const sim::Warp& warp, const sim::Op& op) {
    return op.source->space() != ptx::Space::Param &&
           (op.site->space == ptx::Space::Local ||
            (op.site->space == ptx::Space::Generic && op.ins > 0 &&
             sim::windowOf(sim::Address::of(warp, op).at(sim::firstOf(warp.active),
                                                         op.site->space)) == sim::Window::Private));
}

} // namespace

Profiler::Profiler(const predict::MachineCode& code, const sim::Program& program,
                   const Hardware& hardware, const Demand& launch, std::int64_t resident,
                   std::int64_t rounds)
    : tallies(code.steps.size()), cutter(code, program.threadIds.size(), rounds),
      caches(firstCacheBytes(hardware, launch, resident),
             // A cache with two halves holds much of its data twice.
             (architectureOf(hardware.capability).hasTwoHalves() ? 0.7 : 1) *
                 amount(hardware.cacheBytes) /
                 amount(std::min(hardware.computeUnits, launch.groups)),
             hardware.fetchBytes),
      sharing(program, hardware, code.steps.size()), m_code(code), m_program(program),
      m_warps(program.threadIds.size()), m_runs(m_warps.size() * code.steps.size()),
      m_isAwaited(code.steps.size()) {
    followsSteps = true;
    std::size_t step = 0;
    for (const sim::Routine& routine : program.routines) {
        const std::vector<ptx::RegisterUse> uses = ptx::usesOf(routine.function);
        for (const ptx::Instruction& each : routine.function.body) {
            m_isAwaited[step++] = each.opcode == "atom" &&
                                  each.operands[0].is(ptx::Operand::Kind::Register) &&
                                  uses[each.operands[0].value].reads > 0;
        }
    }
}

void Profiler::prepare(Sharing::Role role, std::int64_t slot) {
    m_isCounted = role != Sharing::Role::Neighbour;
    m_firstSlot = slot * m_warps.size();
    sharing.begin(role);
}

void Profiler::begins(sim::Block& /*block*/) {
    cutter.begin();
    m_splitWarps.clear();
    m_haveMet = false;
    std::ranges::fill(m_warps, Warp{});
}

void Profiler::runs(sim::Warp& warp, const sim::Op& op) {
    m_step = m_code.stepOfOp[&op - m_program.ops.data()];
    const double weight = cutter.weightOf(warp.number);
    cutter.follow(warp, op, m_step);
    if (!m_isCounted) {
        return;
    }
    Tally& tally = tallies[m_step];
    m_runs[m_step * m_warps.size() + warp.number] += weight;
    tally.lanes += weight * std::popcount(warp.active);
    m_warps[warp.number].clock += op.weight;
    if (op.ins == 1 && op.outs == 0 && op.source->opcode == "bra") {
        tally.splits += splitsNeedlessly(warp, lanesTaking(warp, op)) ? weight : 0;
    } else if (op.together && op.source->opcode == "match") {
        std::set<sim::Word> values;
        sim::forEachLane(warp.active,
                         [&](int lane) { values.insert((*warp.read(op.in[0]))[lane]); });
        tally.passes += weight * amount(std::ssize(values));
    } else if (op.site && !m_code.steps[m_step].isInRegisters && isPrivate(warp, op)) {
        pass(warp.number,
             m_requests.addPrivate(warp, op, m_firstSlot + warp.number, weight, tally));
    }
}

void Profiler::accessed(const sim::Request& request) {
    // An asynchronous copy counts as the load that it begins with, and a step has only one tally.
    if (request.site->source->opcode == "cp" && request.array->isShared()) {
        return;
    }
    // A meeting of lanes makes its request after the instruction has begun.
    m_step = stepOf(*request.site);
    if (request.array->space == ptx::Space::Global) {
        sharing.add(request, m_step, cutter.weightOf(request.warp));
    }
    if (!m_isCounted) {
        return;
    }
    const double weight = cutter.weightOf(request.warp);
    Tally& tally = tallies[m_step];
    const std::pair before(tally.sectors, tally.partlyWrittenLines);
    const std::span<const CacheTouch> own =
        m_requests.add(request, m_code.steps[m_step], weight, tally);
    if (tally.reach == predict::Reach::Global &&
        joinsStore(m_warps[request.warp], tally.motion, own)) {
        std::tie(tally.sectors, tally.partlyWrittenLines) = before;
    }
    pass(request.warp, own);
    if (tally.motion == Motion::Atomic && tally.reach == predict::Reach::Global) {
        tally.missedRequests += m_isAwaited[m_step] ? weight : 0;
        for (const auto& [sector, turns] : m_requests.atomicTurns()) {
            sharing.addAtomic(sector, weight * turns,
                              !request.site->source->type()->isInteger() ||
                                  request.site->source->has("cas"),
                              m_step);
        }
    }
}

void Profiler::synchronised(bool /*shared*/, bool /*global*/) {
    m_haveMet = true;
    const std::int64_t latest = std::ranges::max(m_warps, {}, &Warp::clock).clock;
    for (Warp& warp : m_warps) {
        warp.clock = roundUp(latest + 1, turnInstructions);
    }
}

void Profiler::ends() {
    std::vector<double> ofWarp(m_warps.size());
    for (std::size_t i = 0; i < m_runs.size(); ++i) {
        ofWarp[i % ofWarp.size()] += m_runs[i] * m_code.steps[i / ofWarp.size()].cost.instructions;
    }
    const auto slowest = std::ranges::max_element(ofWarp) - ofWarp.begin();
    double length = 0;
    for (std::size_t step = 0; m_isCounted && step < tallies.size(); ++step) {
        const std::span<double> runs(&m_runs[step * m_warps.size()], m_warps.size());
        tallies[step].runs += std::reduce(runs.begin(), runs.end());
        // Warps that never meet take their different paths at the same time.
        const double longest = m_haveMet ? std::ranges::max(runs) : runs[slowest];
        tallies[step].longest += longest;
        length += longest * m_code.steps[step].cost.instructions;
        std::ranges::fill(runs, 0);
    }
    m_isCounted ? lengths.push_back(length) : void();
}

/// Stores that follow each other to the same few lines leave the compute unit as one.
bool Profiler::joinsStore(Warp& warp, Motion motion, std::span<const CacheTouch> own) {
    const std::uint64_t line =
        motion == Motion::Write && own.size() <= 8 && own.front().isPartial ? own.front().line : 0;
    const bool isSoon = warp.clock - std::exchange(warp.storedAt, warp.clock) <= 16;
    return std::exchange(warp.storedLine, line) == line && line != 0 && isSoon;
}

/// Where a block's threads part at one place, as in `if (tid < s)`, one warp must be split.
bool Profiler::splitsNeedlessly(const sim::Warp& warp, sim::Mask taking) {
    const sim::Mask staying = warp.active & ~taking;
    if (taking == 0 || staying == 0) {
        return false;
    }
    const bool partsOnce = static_cast<int>(std::bit_width(std::min(taking, staying))) <=
                           std::countr_zero(std::max(taking, staying));
    return !partsOnce || m_warps.size() == 1 ||
           m_splitWarps.try_emplace(m_step, warp.number).first->second != warp.number;
}

std::size_t Profiler::stepOf(const sim::Site& site) const {
    return m_code.steps[m_step].source == site.source
               ? m_step
               : std::ranges::find(m_code.steps, site.source, &predict::Step::source) -
                     m_code.steps.begin();
}

void Profiler::pass(int warp, std::span<const CacheTouch> own) {
    if (!own.empty()) {
        // A load that must follow a store cannot be made early, so the warp waits for it.
        const bool stores = tallies[m_step].motion != Motion::Read;
        if (std::exchange(m_warps[warp].hasStored, stores) && !stores &&
            !m_code.steps[m_step].source->has("nc")) {
            m_warps[warp].clock = roundUp(m_warps[warp].clock + 1, turnInstructions);
        }
        const double weight = cutter.weightOf(warp);
        const bool endsCut = std::exchange(m_warps[warp].weight, weight) > weight;
        caches.add({m_warps[warp].clock / turnInstructions, m_step, weight, endsCut}, own);
        touches += std::ssize(own);
    }
}

} // namespace stridescope::watch
