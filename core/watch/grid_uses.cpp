#include "core/watch/grid_uses.h"

namespace stridescope::watch {
namespace {

constexpr std::uint64_t rememberedCount = 1 << 21;

std::uint64_t keyOf(const Line& line, int cell, Use use) {
    // Odd, so that each array begins at another place in the table.
    constexpr std::uint64_t arrayStep = (std::uint64_t{1} << 44) + 324'517;
    return (line.array + 1) * arrayStep + (line.number * sim::warpSize + cell) * useCount + use;
}

} // namespace

GridUses::GridUses(const sim::Program& program, sim::Memory& memory, bool isOrdered)
    : m_program(program), m_memory(memory),
      m_remembered(std::calloc(isOrdered ? rememberedCount : 1, sizeof(Remembered)), std::free) {
    if (!m_remembered) {
        throw std::bad_alloc();
    }
    reach(memory.size());
}

void GridUses::reach(std::size_t buffer) {
    while (m_cells.size() < buffer) {
        const sim::Buffer& own = m_memory.at(m_cells.size());
        const sim::ArrayUse use = m_program.useOf(own);
        const std::int64_t lines = use.isWritten && !own.isFreed()
                                       ? own.bytes / use.narrowestBytes / sim::warpSize + 1
                                       : 0;
        m_cells.push_back(sim::zerosOf(lines * std::int64_t{sizeof(Cells)}));
    }
}

GridUses::Cells& GridUses::cellsOf(const Line& line) {
    // Threads that allocate memory make their blocks run in order.
    reach(line.array / 2 + 1);
    return static_cast<Cells*>(m_cells[line.array / 2].get())[line.number];
}

bool GridUses::add(const Line& line) {
    const std::scoped_lock lock(m_guards.at((line.number / 64 + line.array) % m_guards.size()));
    Cells& others = cellsOf(line);
    sim::Mask clashes = 0;
    for (std::size_t use = 0; use < useCount; ++use) {
        for (std::size_t other = 0; other < useCount; ++other) {
            clashes |= conflict(use, other) ? line.used[use] & others[other] : 0;
        }
    }
    for (std::size_t use = 0; use < useCount; ++use) {
        others[use] |= line.used[use];
    }
    return clashes != 0;
}

void GridUses::remember(const Line& line, int cell, Use use, std::int64_t block, Mark mark) {
    const std::uint64_t key = keyOf(line, cell, use);
    static_cast<Remembered*>(m_remembered.get())[key % rememberedCount] = {key, block, mark};
}

std::optional<std::pair<std::int64_t, Mark>> GridUses::recall(const Line& line, int cell,
                                                              Use use) const {
    const std::uint64_t key = keyOf(line, cell, use);
    const Remembered& found =
        static_cast<const Remembered*>(m_remembered.get())[key % rememberedCount];
    return found.key == key ? std::optional(std::pair(found.block, found.mark)) : std::nullopt;
}

} // namespace stridescope::watch
