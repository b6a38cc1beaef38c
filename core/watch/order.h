#pragma once

#include "core/simulate/lanes.h"

#include <map>
#include <unordered_map>
#include <vector>

// Which accesses happen before which, as PTX's memory model has it. Where code synchronises through
// more places than are followed here, it is taken to be right.

namespace stridescope::watch {

/// Counts a block's synchronisations. An access has the time at which it was made.
using Time = std::uint32_t;

struct Moment {
    std::int64_t block = 0;
    int thread = 0;
    Time time = 0;
};

/// How many of the releases at each place in memory a thread has seen.
struct Knowledge {
    std::vector<std::pair<std::size_t, std::size_t>> seen;
    bool isTooMuch = false;

    bool empty() const { return seen.empty() && !isTooMuch; }
    void add(std::size_t chain, std::size_t length);
    void add(const Knowledge& other);
};

/// What a fence makes visible to whoever sees a later atomic write of its thread.
struct Release {
    int thread = 0;
    Time ofThread = 0; ///< Accesses before these times are covered.
    Time ofWarp = 0;
    Time ofBlock = 0;
    bool isForBlock = false;
    Knowledge known;
};

/// The releases that atomic writes have published. Blocks that run in order share one.
class Releases {
public:
    /// A place in shared memory is told from another block's by its `block`.
    using Place = std::pair<std::uint64_t, std::int64_t>;

    bool empty() const { return m_chains.empty(); }
    void publish(const Place& place, std::int64_t block, const Release& release);
    void acquire(const Place& place, Knowledge& into) const;
    bool covers(const Knowledge& known, const Moment& earlier, std::int64_t asker) const;

private:
    struct Chain {
        std::size_t number = 0;
        std::size_t length = 0;
        Knowledge known;
    };
    struct Published {
        std::size_t chain = 0;
        std::size_t place = 0;
        Release release;
    };

    std::map<Place, Chain> m_chains;
    std::unordered_map<std::int64_t, std::vector<Published>> m_byBlock;
    std::size_t m_count = 0;
};

/// For one block after another.
class Order {
public:
    explicit Order(Releases& releases) : m_releases(releases) {}

    void begin(std::int64_t block, int threads);
    Time now() const { return m_now; }
    /// Every access to this kind of memory before that time is ordered before all later ones.
    Time lastBarrier(bool isShared) const { return m_barriers[isShared ? 1 : 0]; }
    bool isBefore(const Moment& earlier, int thread) const;
    bool hasAcquired(int thread) const;
    /// Whether an atomic access can matter.
    bool hasFences() const { return !m_threads.empty() || !m_releases.empty(); }

    void synchronise(bool shared, bool global);
    void synchronise(int warp, sim::Mask lanes, bool areAll);
    void waitFor(sim::Mask waiting, sim::Mask arrived);
    void fence(int warp, sim::Mask lanes, bool isForBlock);
    /// An atomic read acquires without a fence of its own, since NVIDIA's own examples leave that
    /// out.
    void atomic(const Releases::Place& place, int thread, bool reads, bool writes);

private:
    using Times = std::array<std::array<Time, sim::warpSize>, sim::warpSize>;

    struct Thread {
        Knowledge known;
        Release fenced;
    };

    Thread& stateOf(int thread);

    Releases& m_releases;
    std::int64_t m_block = 0;
    int m_threadCount = 0;
    /// It goes on from block to block, so that what is below need not be cleared.
    Time m_now = 0;
    std::array<Time, 2> m_barriers{};
    Times m_ofWarps{};             ///< When each warp last waited for each, itself included.
    std::vector<Times> m_ofLanes;  ///< The same within each warp.
    std::vector<Thread> m_threads; ///< It is empty until the block uses a fence or acquires one.
    Thread m_common;               ///< What barriers have given to every thread.
};

} // namespace stridescope::watch
