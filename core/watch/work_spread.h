#pragma once

#include "core/simulate/block.h"

namespace stridescope::watch {

/// How evenly the blocks of a launch share its work. A sample can miss the few that do all of it.
class WorkSpread {
public:
    void begin(const sim::Block& block) { m_block = &block; }
    void add(const sim::Request& request) {
        m_bytes += request.array->isShared() || request.array->space == ptx::Space::Param
                       ? 0
                       : std::popcount(request.shape->lanes) * request.site->bytes;
    }
    void end();
    /// Adds the blocks of another core.
    void add(const WorkSpread& other);

    /// Those that ask for at least about a sixteenth as many bytes as the busiest does.
    std::int64_t workingGroups() const;
    /// No compute unit can run the busiest block in fewer.
    double leastCycles() const;

private:
    const sim::Block* m_block = nullptr;
    std::int64_t m_bytes = 0;
    std::int64_t m_mostBytes = 0;
    double m_mostRounds = 0;                 ///< Of instructions, four warps at a time.
    std::array<std::int64_t, 64> m_blocks{}; ///< By the magnitude of their bytes.
};

} // namespace stridescope::watch
