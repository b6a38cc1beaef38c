#pragma once

#include "core/simulate/stepper.h"
#include "core/watch/grid_uses.h"

namespace stridescope {

namespace limits {
/// Without optimisation, a kernel needs several times as many instructions.
constexpr std::int64_t steppedInstructions = 200'000'000;
constexpr std::int64_t steps = 24'000'000;
} // namespace limits

namespace watch {

/// The whole run of one block. It keeps only the steps and a few copies of the state, and gets to
/// any other moment by running on from a copy, as the debugger rr does. A position is the number of
/// steps that have run.
class BlockHistory {
public:
    /// Both take the step's number.
    struct Listener {
        std::function<void(std::int64_t, const sim::Request&)> accessed;
        std::function<void(std::int64_t)> stepped;
    };

    /// It takes the memory as it is, and nothing else may change that. `listener` may throw.
    BlockHistory(const sim::Program& program, sim::Memory& memory, std::int64_t block,
                 WarpOrder order, const Listener& listener);

    std::int64_t size() const { return std::ssize(m_steps); }
    const sim::Step& operator[](std::int64_t step) const { return m_steps[step]; }
    Location locationOf(sim::Word op) const;
    /// Each has the figure `step`, in which it showed.
    const std::vector<Diagnostic>& faults() const { return m_faults; }
    /// Why it ends before the block does.
    const std::optional<Diagnostic>& halt() const { return m_halt; }
    bool waitsForOthers() const { return m_waits; }

    /// These give `position` itself at either end.
    std::int64_t after(std::int64_t position, Pace pace, int thread) const;
    std::int64_t before(std::int64_t position, Pace pace, int thread) const;
    /// The last position up to this one from which a replay costs nothing extra.
    std::int64_t copyBefore(std::int64_t position) const { return copyFor(position).position; }

    /// Leaves the state at `end`.
    void replay(std::int64_t first, std::int64_t end, const Listener& listener = {});
    const sim::Stepper& state() const { return m_stepper; }

private:
    class Tap;
    struct Copy {
        std::int64_t position = 0;
        sim::Stepper::State state;
        sim::Memory::Changes changes;
    };

    void record(const Listener& listener);
    void takeFaults();
    bool stopsBetween(const sim::Step& last, const sim::Step& next, Pace pace, int thread) const;
    const Copy& copyFor(std::int64_t position) const;
    /// Brings the state to this position, or to one a little before it.
    void approach(std::int64_t position);

    sim::Memory& m_memory;
    WarpOrder m_order;
    GridUses m_uses;
    const Listener* m_listener = nullptr;
    sim::Stepper m_stepper;
    std::int64_t m_position = 0;
    std::vector<sim::Step> m_steps;
    /// The positions at which a barrier opens. A search for one could pass every step.
    std::vector<std::int32_t> m_barriers;
    std::deque<Copy> m_copies;
    /// Lies just before what was last asked for. In place of its changes the memory has a mark.
    std::optional<Copy> m_near;
    std::vector<Diagnostic> m_faults;
    std::optional<Diagnostic> m_halt;
    bool m_waits = false;
};

} // namespace watch
} // namespace stridescope
