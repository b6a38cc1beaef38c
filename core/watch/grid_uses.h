#pragma once

#include "core/simulate/program.h"
#include "core/watch/marks.h"

namespace stridescope::watch {

/// The cells of global memory that the blocks of a launch have used so far, and how. Where no two
/// blocks conflict, running them at once gives the same as running them in order.
class GridUses {
public:
    using Cells = std::array<sim::Mask, useCount>;

    GridUses(const sim::Program& program, sim::Memory& memory, bool isOrdered);

    /// Gives whether the line conflicts with another block's use of it. Any thread may call it.
    bool add(const Line& line);

    // The rest is for blocks that run in order.

    const Cells& usesOf(const Line& line) { return cellsOf(line); }
    void remember(const Line& line, int cell, Use use, std::int64_t block, Mark mark);
    /// The last access of this kind, unless it has been forgotten.
    std::optional<std::pair<std::int64_t, Mark>> recall(const Line& line, int cell, Use use) const;

    Releases releases;

private:
    struct Remembered {
        std::uint64_t key;
        std::int64_t block;
        Mark mark;
    };

    void reach(std::size_t buffer);
    Cells& cellsOf(const Line& line);

    const sim::Program& m_program;
    sim::Memory& m_memory;
    std::vector<sim::Zeros> m_cells; ///< For each buffer that the launch may write.
    sim::Zeros m_remembered;
    std::array<std::mutex, 64> m_guards;
};

} // namespace stridescope::watch
