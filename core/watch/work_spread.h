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

    /// Those that ask for at least about a sixteenth as many bytes as any does.
    std::int64_t workingGroups() const { return m_byBytes.countFrom(m_byBytes.most / 16); }
    /// The first of those that run the most instructions.
    std::int64_t busiest() const { return m_byInstructions.first; }
    std::int64_t mostInstructions() const { return m_byInstructions.most; }
    /// Those that run about as many.
    std::int64_t busyGroups() const { return m_byInstructions.countFrom(m_byInstructions.most); }

private:
    struct Amounts {
        std::int64_t most = 0;
        std::int64_t first = 0;                ///< Of the blocks that have the most.
        std::array<std::int64_t, 64> blocks{}; ///< By magnitude. It leaves out those with none.

        void takeMost(std::int64_t amount, std::int64_t block);
        std::int64_t countFrom(std::int64_t amount) const;
    };

    const sim::Block* m_block = nullptr;
    std::int64_t m_bytes = 0;
    Amounts m_byBytes;
    Amounts m_byInstructions;
};

} // namespace stridescope::watch
