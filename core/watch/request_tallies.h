#pragma once

#include "core/simulate/warp.h"
#include "core/watch/sharing.h"

// What one request adds to the tally of its instruction.

namespace stridescope::watch {

class RequestTallies {
public:
    /// These give the lines that the request touches, in order. They last until the next call.
    std::span<const CacheTouch> add(const sim::Request& request, const predict::Step& step,
                                    double weight, predict::Tally& tally);
    /// Each warp that a compute unit holds has its own `slot`, and its own private memory.
    std::span<const CacheTouch> addPrivate(const sim::Warp& warp, const sim::Op& op,
                                           std::uint64_t slot, double weight,
                                           predict::Tally& tally);

    /// The sectors of the latest atomic request, each with the most lanes that use one word of it.
    const std::vector<std::pair<std::uint64_t, int>>& atomicTurns() const { return m_turns; }

private:
    void addShared(const sim::Request& request, double weight, predict::Tally& tally);
    void addLines(int bytes, double weight, predict::Tally& tally);

    std::vector<std::uint64_t> m_addresses;
    std::vector<CacheTouch> m_touches;
    std::vector<std::pair<std::uint64_t, int>> m_turns;
};

} // namespace stridescope::watch
