#include "core/watch/marks.h"

#include <algorithm>

namespace stridescope::watch {
namespace {

/// 32 MiB. A block that needs more begins again, and can then miss a race between distant accesses.
constexpr std::size_t mostRows = 1 << 17;

} // namespace

void Marks::clear() {
    m_index.assign(std::max<std::size_t>(std::bit_ceil(4 * m_lines.size()), 64), 0);
    m_lines.clear();
    m_usedRows = 0;
}

std::uint32_t& Marks::entryFor(std::uint32_t array, std::int64_t number) {
    const std::size_t mask = m_index.size() - 1;
    for (std::size_t at = ((number + (std::uint64_t{array} << 40)) * 0x9E3779B97F4A7C15U) >> 32;;
         ++at) {
        std::uint32_t& entry = m_index[at & mask];
        if (entry == 0 ||
            (m_lines[entry - 1].number == number && m_lines[entry - 1].array == array)) {
            return entry;
        }
    }
}

Line& Marks::lineAt(std::uint32_t array, std::int64_t number, Time barrier) {
    if (m_usedRows >= mostRows) {
        m_usedRows = 0;
        std::ranges::for_each(m_lines, [](Line& line) { line.slots = {}; });
    }
    if (m_last >= m_lines.size() || m_lines[m_last].number != number ||
        m_lines[m_last].array != array) {
        if (2 * m_lines.size() >= m_index.size()) {
            m_index.assign(2 * m_index.size(), 0);
            for (std::uint32_t place = 0; place < m_lines.size(); ++place) {
                entryFor(m_lines[place].array, m_lines[place].number) = place + 1;
            }
        }
        std::uint32_t& entry = entryFor(array, number);
        if (entry == 0) {
            m_lines.push_back({array, barrier, number});
            entry = static_cast<std::uint32_t>(m_lines.size());
        }
        m_last = entry - 1;
    }
    Line& line = m_lines[m_last];
    if (line.since != barrier) {
        line.since = barrier;
        std::ranges::for_each(line.slots, [](Slot& slot) { slot.cells = 0; });
    }
    return line;
}

void Marks::spread(Slot& slot) {
    if (slot.row == 0) {
        m_rows.resize(std::max(m_rows.size(), ++m_usedRows));
        slot.row = m_usedRows & INT32_MAX;
    }
    sim::forEachLane(slot.cells,
                     [&](int cell) { m_rows[slot.row - 1][cell] = markIn(slot, cell); });
    slot.isRegular = 0;
}

} // namespace stridescope::watch
