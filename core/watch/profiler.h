#pragma once

#include "core/watch/loop_cutter.h"
#include "core/watch/request_tallies.h"
#include "core/watch/sharing.h"

namespace stridescope::watch {

/// Tallies what blocks do, instruction by instruction.
class Profiler final : public sim::Observer {
public:
    Profiler(const predict::MachineCode& code, const sim::Program& program,
             const Hardware& hardware, const Demand& launch, std::int64_t resident,
             std::int64_t rounds);

    /// `slot` is the block's place in its wave.
    void prepare(Sharing::Role role, std::int64_t slot);

    void begins(sim::Block& block) override;
    void runs(sim::Warp& warp, const sim::Op& op) override;
    void accessed(const sim::Request& request) override;
    void synchronised(bool shared, bool global) override;
    void synchronised(int /*warp*/, sim::Mask /*lanes*/, bool /*areAll*/) override {}
    void waitedFor(sim::Mask /*waiting*/, sim::Mask /*arrived*/) override {}
    void fenced(int /*warp*/, sim::Mask /*lanes*/, bool /*isForBlock*/) override {}
    void pauses() override { ends(); }
    void ends() override;

    std::vector<predict::Tally> tallies;
    std::vector<double> lengths; ///< Of each block's path, in instructions.
    std::int64_t touches = 0;
    LoopCutter cutter;
    Caches caches;
    Sharing sharing;

private:
    struct Warp {
        std::int64_t clock = 0; ///< In instructions.
        double weight = 1;      ///< Of its latest request.
        bool hasStored = false; ///< With that.
        std::uint64_t storedLine = 0;
        std::int64_t storedAt = 0;
    };

    static bool joinsStore(Warp& warp, Motion motion, std::span<const CacheTouch> own);
    bool splitsNeedlessly(const sim::Warp& warp, sim::Mask taking);
    std::size_t stepOf(const sim::Site& site) const;
    void pass(int warp, std::span<const CacheTouch> own);

    const predict::MachineCode& m_code;
    const sim::Program& m_program;
    std::vector<Warp> m_warps;
    std::vector<double> m_runs; ///< By step and warp, in this block.
    bool m_haveMet = false;     ///< Whether this block has passed a barrier.
    std::vector<bool> m_isAwaited;
    std::map<std::size_t, int> m_splitWarps; ///< The first at each branch, in this block.
    RequestTallies m_requests;
    std::size_t m_step = 0;
    std::uint64_t m_firstSlot = 0;
    bool m_isCounted = true;
};

} // namespace stridescope::watch
