#pragma once

#include "core/simulate/observer.h"
#include "core/simulate/program.h"
#include "core/simulate/warp.h"

#include <set>
#include <unordered_map>

namespace stridescope::sim {

namespace limits {
constexpr std::size_t printedBytes = MiB; ///< As much as CUDA keeps.
}

/// An atomic operation whose result nothing reads. It is carried out in the order of the blocks.
struct LateAtomic {
    std::byte* at = nullptr;
    std::uint64_t operand = 0;
    const Op* op = nullptr;

    void apply() const;
};

/// What some blocks have done, apart from changing memory.
struct Outcome {
    std::vector<Diagnostic> faults;
    std::string printed;
    std::vector<LateAtomic> atomics;
    std::int64_t instructions = 0; ///< Of warps.
    std::int64_t effort = 0; ///< The same, with accesses weighed by the time that they take here.
    std::int64_t flops = 0;
};

struct UnsetRead {
    Diagnostic::Cause cause = Diagnostic::Cause::UnsetVariable;
    const ptx::Place* place = nullptr;
    int thread = 0;
    const Array* array = nullptr;
    std::int64_t index = 0; ///< Of an element, or of the lane that a shuffle reads.
    Motion motion = Motion::Read;
};

/// Runs one block after another.
struct Block {
    using UnsetBytes = std::unordered_map<std::uint64_t, std::pair<Origin, const ptx::Place*>>;
    struct Rules {
        bool isOrdered = false; ///< No other block runs at the same time.
        std::int64_t mostInstructions = INT64_MAX;
        /// Is called now and then, and may throw.
        std::function<void(Block&)> check;
    };

    Block(const Program& of, Memory& in, const Rules& given, std::unique_ptr<Observer> watcher);

    void begin(std::int64_t place);
    /// Gives false while it waits for another block. Throws Halt or NeedsOrder.
    bool run();

    /// Whether this is the first such fault here since the outcome was last taken.
    bool isNew(Diagnostic::Cause cause, const void* where, const void* other = nullptr) {
        return m_reported.emplace(cause, where, other).second;
    }
    Diagnostic& report(Diagnostic::Cause cause, const ptx::Place& place, Motion motion, int thread);
    [[noreturn]] void halt(Diagnostic::Cause cause, const Op& op,
                           Keyed<std::int64_t> figures = {}) const;
    /// Tells a program's runtime which `buffer` a fault concerns.
    void nameBuffer(Diagnostic& fault, const Array* array) const;
    Outcome takeOutcome();

    Origin originOf(const UnsetRead& read);
    /// The value has decided something at this place, or has reached an output.
    /// Gives the fault, if it is new.
    Diagnostic* reportUnset(Origin origin, const ptx::Place& use, Motion motion,
                            const Buffer* spoiled = nullptr);

    /// Whether the value was read from this very element, which nothing had written.
    bool comesFrom(Origin origin, const Array* array, std::int64_t index) const {
        const UnsetRead* read =
            readOf(origin) - 1 < m_unsetReads.size() ? &m_unsetReads[readOf(origin) - 1] : nullptr;
        return read && read->array == array && read->index == index;
    }

    /// These lanes have reached a barrier, which `count` threads must reach, or else all.
    void arrive(Warp& warp, Word barrier, Word count, bool waits);

    const Program& program;
    Memory& memory;
    const Rules& rules;
    std::unique_ptr<Observer> observer;
    std::int64_t number = 0;
    Extent id{};
    int liveThreads = 0;
    std::int64_t instructions = 0;
    Outcome outcome;
    std::vector<std::byte> shared;
    std::vector<std::uint64_t> sharedSetBits;
    std::vector<Shape> shapes;     ///< For each site.
    std::vector<char> usesPrivate; ///< Whether each has reached private memory, in any block.
    /// The bytes of shared and global memory that hold an unset value, and where each was stored.
    /// Padding has no such place.
    UnsetBytes unsetBytes;
    Patterns patterns;

private:
    friend class Stepper;

    struct Barrier {
        int arrived = 0;
        int count = 0;
        Mask warps = 0;
    };

    void runWarp(Warp& warp);
    void execute(Warp& warp);
    void end();
    /// Where the kernel has called the function that this thread is in. Otherwise it has no line.
    Location outermostCallOf(int thread) const;

    // These are in barriers.cpp.
    bool openBarriers(bool isStuck);
    void open(Word barrier);
    void judgeBarrier(const std::vector<std::pair<Warp*, Path*>>& waiting);
    void judgeSkippedBarriers(const std::vector<Word>& stores);

    std::vector<std::unique_ptr<Warp>> m_warps; ///< Null before a warp begins and after it ends.
    std::vector<std::unique_ptr<Warp>> m_spare;
    std::size_t m_begun = 0;
    std::int64_t m_nextCheck = 0;
    std::array<Barrier, 16> m_barriers;
    Mask m_usedBarriers = 0;
    bool m_isOutOfStep = false;
    /// The last stores of the threads that have ended since the last barrier.
    std::vector<Word> m_lastStores;
    /// The barriers that some threads missed, by the store that they made instead.
    std::map<Word, Diagnostic> m_missed;
    std::vector<UnsetRead> m_unsetReads;
    std::set<std::tuple<Diagnostic::Cause, const void*, const void*>> m_reported;
};

/// Whether this is a barrier of the block that surely orders this memory. In barriers.cpp.
bool isBarrierFor(const Program& program, const Op& op, bool isShared);
/// Runs the instructions at which lanes have met. Gives false if there is none. In meeting.cpp.
bool settleMeetings(Warp& warp);
/// Marks the results of an instruction that is about to run. In unset.cpp.
void spreadUnset(Warp& warp, const Op& op);
/// Reports the running lanes in which this operand is unset.
void requireSet(Warp& warp, const Op& op, const Ref& operand);

} // namespace stridescope::sim
