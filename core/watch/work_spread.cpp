#include "core/watch/work_spread.h"

#include "core/model/work.h"

#include <numeric>
#include <utility>

namespace stridescope::watch {

void WorkSpread::end() {
    const std::int64_t warps = std::ssize(m_block->program.threadIds);
    m_mostRounds = std::max(m_mostRounds, amount(m_block->instructions) /
                                              amount(std::min<std::int64_t>(warps, 4)));
    m_mostBytes = std::max(m_mostBytes, m_bytes);
    m_blocks.at(floorLog2(m_bytes)) += m_bytes > 0 ? 1 : 0;
    m_bytes = 0;
}

void WorkSpread::add(const WorkSpread& other) {
    m_mostRounds = std::max(m_mostRounds, other.m_mostRounds);
    m_mostBytes = std::max(m_mostBytes, other.m_mostBytes);
    std::ranges::transform(m_blocks, other.m_blocks, m_blocks.begin(), std::plus());
}

std::int64_t WorkSpread::workingGroups() const {
    return std::reduce(m_blocks.begin() + floorLog2(m_mostBytes / 16), m_blocks.end());
}

double WorkSpread::leastCycles() const {
    // The machine code may have half as many instructions, and lanes may share their bytes.
    return std::max(m_mostRounds / 2, amount(m_mostBytes) / 256);
}

} // namespace stridescope::watch
