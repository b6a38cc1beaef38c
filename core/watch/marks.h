#pragma once

#include "core/watch/order.h"

#include <span>

// What the race detector remembers. A cell is as many bytes as the narrowest access to its array,
// and 32 cells make a line.

namespace stridescope::watch {

enum Use : std::size_t { PlainRead, PlainWrite, AtomicRead, AtomicWrite };
constexpr std::size_t useCount = 4;

constexpr bool isWriting(std::size_t use) {
    return use == PlainWrite || use == AtomicWrite;
}

constexpr bool conflict(std::size_t first, std::size_t second) {
    return (isWriting(first) || isWriting(second)) && (first < AtomicRead || second < AtomicRead);
}

/// One thread's access to a cell.
struct Mark {
    std::uint32_t thread : 10;
    std::uint32_t isOfWarp : 1; ///< Every thread of its warp made it.
    std::uint32_t site : 21;
    Time time;
};

/// A mark for each of some cells of a line.
struct Slot {
    sim::Mask cells = 0;
    /// While it is regular, this is the mark of cell 0, and the next cell's is of the next thread.
    Mark first{};
    std::uint32_t row : 31 = 0; ///< Otherwise the marks are here, from 1.
    std::uint32_t isRegular : 1 = 1;
};

/// Two marks of reads are enough to show a race with any later write, if they are of different
/// threads, and if possible of different warps.
constexpr std::array<Use, 6> useOfSlot{PlainRead,  PlainRead,   PlainWrite,
                                       AtomicRead, AtomicWrite, AtomicWrite};
constexpr std::array<std::size_t, useCount> firstSlotOf{0, 2, 3, 4};

struct Line {
    std::uint32_t array = 0; ///< Twice its number, and one more in shared memory.
    Time since = 0;          ///< The barrier that its marks come after.
    std::int64_t number = 0;
    std::array<sim::Mask, useCount> used{}; ///< By the block, at any time.
    std::array<Slot, useOfSlot.size()> slots;
};

/// The lines that one block has touched.
class Marks {
public:
    void clear();
    std::span<Line> lines() { return m_lines; }
    /// The line lasts until the next call. It has no marks from before `barrier`.
    Line& lineAt(std::uint32_t array, std::int64_t number, Time barrier);

    Mark markIn(const Slot& slot, int cell) const {
        Mark mark = slot.isRegular ? slot.first : m_rows[slot.row - 1][cell];
        mark.thread = (mark.thread + (slot.isRegular ? cell : 0)) & 1023;
        return mark;
    }
    void set(Slot& slot, int cell, Mark mark) {
        if (slot.isRegular) {
            spread(slot);
        }
        m_rows[slot.row - 1][cell] = mark;
        slot.cells |= sim::laneBits[cell];
    }

private:
    void spread(Slot& slot);
    std::uint32_t& entryFor(std::uint32_t array, std::int64_t number);

    std::vector<Line> m_lines;
    std::vector<std::uint32_t> m_index =
        std::vector<std::uint32_t>(64); ///< A hash table of places, from 1.
    std::size_t m_last = 0;
    std::vector<std::array<Mark, sim::warpSize>> m_rows;
    std::size_t m_usedRows = 0;
};

} // namespace stridescope::watch
