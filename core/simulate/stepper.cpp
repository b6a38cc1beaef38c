#include "core/simulate/stepper.h"

#include "core/model/lists.h"

#include <utility>

namespace stridescope::sim {

std::int64_t Stepper::State::bytes() const {
    std::size_t all = shared.size() + 64 * unsetBytes.size();
    for (const Warp& warp : warps) {
        all += 2 * sizeof(Row) * warp.stack.size() + sizeof(PendingCopy) * warp.copies.size();
    }
    return static_cast<std::int64_t>(all);
}

Stepper::Stepper(const Program& program, Memory& memory, std::int64_t block, WarpOrder order,
                 std::int64_t mostInstructions, std::unique_ptr<Observer> observer)
    : m_marks(lineMarksOf(program)), m_order(order), m_rules{true, mostInstructions},
      m_block(program, memory, m_rules, std::move(observer)), m_trails(program.threadIds.size()) {
    m_block.begin(block);
    for (std::unique_ptr<Warp>& warp : m_block.m_warps) {
        warp = std::make_unique<Warp>();
        warp->begin(m_block, static_cast<int>(m_block.m_begun++));
    }
}

Stepper::State Stepper::saved() const {
    return {listOf(m_block.m_warps, [](const std::unique_ptr<Warp>& warp) { return *warp; }),
            m_trails,
            m_block.m_barriers,
            m_block.m_usedBarriers,
            m_block.liveThreads,
            m_block.instructions,
            m_block.shared,
            m_block.sharedSetBits,
            m_block.unsetBytes,
            m_turn};
}

void Stepper::restore(const State& state) {
    for (const Warp& warp : state.warps) {
        *m_block.m_warps[warp.number] = warp;
    }
    m_trails = state.trails;
    m_block.m_barriers = state.barriers;
    m_block.m_usedBarriers = state.usedBarriers;
    m_block.liveThreads = state.liveThreads;
    m_block.instructions = state.instructions;
    m_block.shared = state.shared;
    m_block.sharedSetBits = state.sharedSetBits;
    m_block.unsetBytes = state.unsetBytes;
    m_turn = state.turn;
}

void Stepper::end() {
    for (const std::unique_ptr<Warp>& warp : m_block.m_warps) {
        std::ranges::for_each(warp->lastStore,
                              [this](Word site) { addIfNew(m_block.m_lastStores, site); });
    }
    m_block.end();
}

/// Every warp has run as far as it can. Gives false if none is likely to go on.
bool Stepper::beginRound() {
    // It is high, because the warps may only be taking turns at a lock.
    constexpr int patience = 256;
    bool spins = false;
    for (const std::unique_ptr<Warp>& warp : m_block.m_warps) {
        spins = spins || std::ranges::count(warp->paths, Path::State::Spinning, &Path::state) > 0;
    }
    const bool waited = m_block.m_usedBarriers != 0;
    const bool hasOpened = m_block.liveThreads > 0 && m_block.openBarriers(!spins);
    const bool hasEnded =
        std::exchange(m_turn.liveBefore, m_block.liveThreads) > m_block.liveThreads;
    m_turn.followsBarrier |= waited && hasOpened;
    m_turn.idleRounds = hasOpened || hasEnded ? 0 : m_turn.idleRounds + 1;
    m_turn.first = 0;
    for (const std::unique_ptr<Warp>& warp : m_block.m_warps) {
        warp->wake();
    }
    return m_block.liveThreads > 0 && m_turn.idleRounds < patience;
}

/// Side by side, it goes to all the warps that are furthest behind, as it does among the lanes of
/// one warp.
bool Stepper::chooseTurn() {
    const Path* best = nullptr;
    for (std::size_t place = m_turn.first; place < m_block.m_warps.size(); ++place) {
        Warp& warp = *m_block.m_warps[place];
        const Path* own = warp.nextPath() || settleMeetings(warp) ? warp.nextPath() : nullptr;
        if (!own || (best && best->runsBefore(*own))) {
            continue;
        }
        m_turn.warps = (best && !own->runsBefore(*best) ? m_turn.warps : 0) | Mask{1} << place;
        best = own;
        if (m_order == WarpOrder::OneAfterAnother) {
            m_turn.first = place;
            break;
        }
    }
    m_turn.isNew = true;
    return best != nullptr;
}

const LineMark* Stepper::nextOf(const Warp& warp) const {
    const Path* path = warp.nextPath();
    return path ? &m_marks[path->pc] : nullptr;
}

void Stepper::count(const Op& op) {
    if (++m_block.instructions > m_rules.mostInstructions) {
        m_block.halt(Diagnostic::Cause::TooLong, op);
    }
}

Step Stepper::stepOf(const Warp& warp, Mask lanes, Word op, Word base) {
    Trail& trail = m_trails[warp.number];
    blend(trail.op, rowFilledWith(op), lanes);
    blend(trail.base, rowFilledWith(base), lanes);
    trail.begun |= lanes;
    trail.returned &= ~lanes;
    trail.latest = op;
    return {lanes, op & 0x1FFFFF, static_cast<Word>(warp.number) & 31};
}

std::optional<Step> Stepper::run(Warp& warp) {
    const std::vector<Op>& ops = m_block.program.ops;
    Trail& trail = m_trails[warp.number];
    warp.pick();
    // The line of a call may have nothing left to do, but must show what the call has changed.
    if (const Mask back = trail.returned & warp.active;
        back != 0 && m_marks[warp.pc - 1].line != 0 &&
        (m_marks[warp.pc].isJump || m_marks[warp.pc].line != m_marks[warp.pc - 1].line)) {
        warp.leave(Path::State::Ready);
        return stepOf(warp, back, warp.pc - 1, warp.base);
    }
    if (m_marks[warp.pc].isJump) {
        trail.returned &= ~warp.active;
        // By itself, so that the warps that wait at its target run the next line with this one.
        count(ops[warp.pc]);
        warp.pc = ops[warp.pc].target;
        warp.leave(Path::State::Ready);
        return std::nullopt;
    }
    const Mask lanes = warp.active;
    // Inside a library, the lanes are still on the line that called it.
    const int firstLane = firstOf(lanes) % warpSize;
    Word last = trail.op[firstLane];
    Word base = trail.base[firstLane];
    std::int64_t line = m_marks[warp.pc].line == 0 && warp.base > base ? m_marks[last].line : 0;
    bool isGuarded = false;
    bool endsLoop = false;
    bool reads = false;
    bool writes = false;
    for (bool goesOn = true; goesOn;) {
        const LineMark& mark = m_marks[warp.pc];
        const Op& op = ops[warp.pc];
        if (mark.line != 0 && !mark.isJump) {
            line = mark.line;
            last = op.source->scope > 0 || m_marks[last].line != line ? warp.pc : last;
            base = warp.base;
        }
        const Mask before = warp.active;
        const std::int32_t after = ++warp.pc;
        if (warp.hasUnset) {
            spreadUnset(warp, op);
        }
        op.run(warp, op);
        reads = reads || mark.reads;
        writes = writes || mark.writes;
        isGuarded = isGuarded || (mark.guards && (warp.pc != after || warp.active != before));
        endsLoop = endsLoop || (mark.endsLoop && warp.pc != after && warp.active == lanes);
        count(op);
        if (warp.pc >= warp.stop) {
            if (warp.active != 0) {
                warp.leave(Path::State::Ready);
            }
            if (!warp.pick()) {
                break;
            }
        }
        const LineMark& next = m_marks[warp.pc];
        // Lanes may part inside an expression, as in `a < b ? a : b`, with nothing to be seen.
        const bool isSeen = next.line != 0 && (next.reads || next.writes);
        const bool isElsewhere = line != 0 && (next.line != line || warp.base != base);
        goesOn =
            (warp.active & ~lanes) == 0 && (warp.active == lanes || !isSeen) &&
            (next.line == 0 ? line == 0 || warp.base >= base : !isElsewhere && !next.beginsStep);
    }
    if (warp.active != 0) {
        warp.leave(Path::State::Ready);
    }
    if (line == 0 && !reads && !writes && (lanes & ~warp.alive) == 0) {
        return std::nullopt;
    }
    Step step = stepOf(warp, lanes, last, base);
    step.endsLoop = endsLoop;
    step.onlyTests = isGuarded && !writes;
    trail.returned |= base > 0 && ops[last].source->opcode == "ret" ? lanes : 0;
    return step;
}

std::optional<Step> Stepper::next() try {
    while (m_turn.warps != 0 || chooseTurn() || beginRound()) {
        if (m_turn.warps == 0) {
            continue;
        }
        Warp& warp = *m_block.m_warps[firstOf(m_turn.warps)];
        const std::int64_t line = nextOf(warp)->comingLine;
        std::optional<Step> step = run(warp);
        const LineMark* following = nextOf(warp);
        const bool staysOnLine = following &&
                                 following->comingLine == (step ? m_marks[step->op].line : line) &&
                                 !following->beginsStep && (step || !m_turn.isNew);
        if (!staysOnLine) {
            m_turn.warps &= m_turn.warps - 1;
        }
        if (step) {
            step->beginsLine = std::exchange(m_turn.isNew, false);
            step->followsBarrier = std::exchange(m_turn.followsBarrier, false);
            return step;
        }
    }
    return std::nullopt;
} catch (const Memory::Full&) {
    m_block.halt(Diagnostic::Cause::TooMuchMemory, m_block.program.ops.front(),
                 {{"most", m_block.memory.mostBytes()}});
}

} // namespace stridescope::sim
