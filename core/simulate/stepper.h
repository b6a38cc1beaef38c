#pragma once

#include "core/model/stepping.h"
#include "core/simulate/block.h"
#include "core/simulate/line_marks.h"

namespace stridescope::sim {

/// Some lanes of one warp run one line, or the part of a line for which they stay together. A long
/// run has millions, so it is small.
struct Step {
    Mask lanes = 0;
    Word op : 21 = 0; ///< Its last on the user's line.
    Word warp : 5 = 0;
    Word beginsLine : 1 = 0; ///< No other warp has just run this line.
    Word followsBarrier : 1 = 0;
    Word onlyTests : 1 =
        0; ///< It ends at a condition that switches lanes off for the rest of the line.
    Word endsLoop : 1 = 0; ///< For all its lanes.

    bool includes(int thread) const {
        return warp == thread / warpSize && holds(lanes, thread % warpSize);
    }
    bool operator==(const Step&) const = default;
};

/// Runs one block of a build without optimisation, a step at a time.
class Stepper {
public:
    /// What the lanes of a warp did last.
    struct Trail {
        Row op{};
        Row base{};
        Mask begun = 0;
        Mask returned = 0; ///< From a function of the user's, in their last step.
        Word latest = 0;   ///< The Op of its last step.
    };

    /// What the block's future depends on, apart from global memory.
    struct State {
        std::vector<Warp> warps;
        std::vector<Trail> trails;
        std::array<Block::Barrier, 16> barriers;
        Mask usedBarriers = 0;
        int liveThreads = 0;
        std::int64_t instructions = 0;
        std::vector<std::byte> shared;
        std::vector<std::uint64_t> sharedSetBits;
        Block::UnsetBytes unsetBytes;
        /// Which warps run now.
        struct Turn {
            Mask warps = 0;
            std::size_t first = 0; ///< Those before it have had theirs since the last barrier.
            bool isNew = true;
            bool followsBarrier = false;
            int idleRounds = 0;
            int liveBefore = 0;
        } turn;

        std::int64_t bytes() const;
    };

    /// Throws Halt.
    Stepper(const Program& program, Memory& memory, std::int64_t block, WarpOrder order,
            std::int64_t mostInstructions, std::unique_ptr<Observer> observer);

    /// Gives nothing once the block has ended, or waits for another. Throws Halt.
    std::optional<Step> next();
    /// Looks for the faults that show only once every thread has ended.
    void end();

    State saved() const;
    void restore(const State& state);

    Block& block() { return m_block; }
    const Block& block() const { return m_block; }
    const Warp& warp(int number) const { return *m_block.m_warps[number]; }
    const Trail& trail(int warp) const { return m_trails[warp]; }

private:
    bool chooseTurn();
    bool beginRound();
    void count(const Op& op);
    Step stepOf(const Warp& warp, Mask lanes, Word op, Word base);
    std::optional<Step> run(Warp& warp);
    const LineMark* nextOf(const Warp& warp) const;

    std::vector<LineMark> m_marks;
    WarpOrder m_order;
    Block::Rules m_rules;
    Block m_block;
    std::vector<Trail> m_trails;
    State::Turn m_turn;
};

} // namespace stridescope::sim
