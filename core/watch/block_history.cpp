#include "core/watch/block_history.h"

#include "core/watch/races.h"

namespace stridescope::watch {

class BlockHistory::Tap final : public RaceObserver {
public:
    explicit Tap(BlockHistory& history) : RaceObserver(&history.m_uses), m_history(history) {}

    void accessed(const sim::Request& request) override {
        RaceObserver::accessed(request);
        if (const Listener* listener = m_history.m_listener; listener && listener->accessed) {
            listener->accessed(m_history.m_position, request);
        }
    }
    void forgetRaces() { m_races.reset(); }

private:
    BlockHistory& m_history;
};

BlockHistory::BlockHistory(const sim::Program& program, sim::Memory& memory, std::int64_t block,
                           WarpOrder order, const Listener& listener)
    : m_memory(memory), m_order(order), m_uses(program, memory, true),
      m_stepper(program, memory, block, order, limits::steppedInstructions,
                std::make_unique<Tap>(*this)) {
    memory.keepChanges();
    // Pages that are never touched take no memory, and growing would need twice as much.
    m_steps.reserve(limits::steps);
    m_listener = &listener;
    try {
        record(listener);
    } catch (const sim::Halt& halt) {
        m_halt = halt.reason;
    }
    takeFaults();
    static_cast<Tap&>(*m_stepper.block().observer).forgetRaces();
    replay(0, 0);
}

void BlockHistory::record(const Listener& listener) {
    constexpr std::int64_t fewestBetweenCopies = 200'000;
    const sim::Block& block = m_stepper.block();
    for (std::int64_t nextCopy = 0;; ++m_position) {
        if (block.instructions >= nextCopy && !m_memory.hasAllocated()) {
            const Copy& copy =
                m_copies.emplace_back(Copy{m_position, m_stepper.saved(), m_memory.changes()});
            // So all the copies take about a byte for each instruction, however large they are.
            nextCopy =
                block.instructions +
                std::max(fewestBetweenCopies,
                         copy.state.bytes() + (std::ssize(copy.changes) << sim::Buffer::pageShift));
        }
        const std::optional<sim::Step> step = m_stepper.next();
        if (!step) {
            break;
        }
        if (size() == limits::steps) {
            block.halt(Diagnostic::Cause::TooLong, block.program.ops[step->op]);
        }
        if (step->followsBarrier) {
            m_barriers.push_back(static_cast<std::int32_t>(size()));
        }
        m_steps.push_back(*step);
        takeFaults();
        listener.stepped(m_position);
    }
    m_waits = block.liveThreads > 0;
    if (!m_waits) {
        m_stepper.end();
    }
}

void BlockHistory::takeFaults() {
    const std::vector<Diagnostic>& all = m_stepper.block().outcome.faults;
    while (m_faults.size() < all.size()) {
        m_faults.emplace_back(all[m_faults.size()]).figures.set("step", size() - 1);
    }
}

Location BlockHistory::locationOf(sim::Word op) const {
    const sim::Program& program = m_stepper.block().program;
    const Location at = program.locationOf(program.ops[op].source->place);
    return {at.file, at.line};
}

bool BlockHistory::stopsBetween(const sim::Step& last, const sim::Step& next, Pace pace,
                                int thread) const {
    if (pace == Pace::Thread) {
        return last.includes(thread);
    }
    return (pace == Pace::Warp && next.warp != last.warp) ||
           (pace == Pace::Line || m_order == WarpOrder::SideBySide ? next.beginsLine
                                                                   : next.followsBarrier);
}

std::int64_t BlockHistory::after(std::int64_t position, Pace pace, int thread) const {
    if (pace == Pace::Barrier) {
        const auto next = std::ranges::upper_bound(m_barriers, position);
        return next == m_barriers.end() ? size() : *next;
    }
    const auto last = std::adjacent_find(
        m_steps.begin() + std::min(position, size()), m_steps.end(),
        [&](const sim::Step& a, const sim::Step& b) { return stopsBetween(a, b, pace, thread); });
    return std::min<std::int64_t>(last - m_steps.begin() + 1, size());
}

std::int64_t BlockHistory::before(std::int64_t position, Pace pace, int thread) const {
    if (pace == Pace::Barrier) {
        const auto next = std::ranges::lower_bound(m_barriers, position);
        return next == m_barriers.begin() ? 0 : next[-1];
    }
    const auto next = std::adjacent_find(
        m_steps.rend() - position, m_steps.rend(),
        [&](const sim::Step& b, const sim::Step& a) { return stopsBetween(a, b, pace, thread); });
    return std::max<std::int64_t>(m_steps.rend() - next - 1, 0);
}

const BlockHistory::Copy& BlockHistory::copyFor(std::int64_t position) const {
    return std::ranges::upper_bound(m_copies, position, {}, &Copy::position)[-1];
}

void BlockHistory::approach(std::int64_t position) {
    // A block that writes much has few copies, and large ones. Each step would pay for that.
    constexpr std::int64_t margin = 16'384;
    const Copy& copy = copyFor(position);
    if (m_near && m_near->position <= position &&
        m_near->position >= std::max(copy.position, position - 2 * margin)) {
        if (m_position > position) {
            m_memory.undoChanges();
            m_stepper.restore(m_near->state);
            m_position = m_near->position;
        }
        return;
    }
    m_memory.restore(copy.changes);
    m_stepper.restore(copy.state);
    m_listener = nullptr;
    for (m_position = copy.position; m_position < position - margin; ++m_position) {
        m_stepper.next();
    }
    m_near.reset();
    if (!m_memory.hasAllocated()) {
        m_memory.mark();
        m_near = Copy{m_position, m_stepper.saved()};
    }
}

void BlockHistory::replay(std::int64_t first, std::int64_t end, const Listener& listener) {
    approach(first);
    while (m_position < end) {
        m_listener = m_position < first ? nullptr : &listener;
        m_stepper.next();
        if (m_position++ >= first && listener.stepped) {
            listener.stepped(m_position - 1);
        }
    }
}

} // namespace stridescope::watch
