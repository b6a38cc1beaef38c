#include "core/watch/order.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace stridescope::watch {
namespace {

using sim::warpSize;

constexpr std::size_t mostKnownPlaces = 16;
constexpr std::size_t mostReleases = 1 << 19;

} // namespace

void Knowledge::add(std::size_t chain, std::size_t length) {
    const auto known = std::ranges::find(seen, chain, &std::pair<std::size_t, std::size_t>::first);
    if (known != seen.end()) {
        known->second = std::max(known->second, length);
    } else if (seen.size() < mostKnownPlaces) {
        seen.emplace_back(chain, length);
    } else {
        isTooMuch = true;
    }
}

void Knowledge::add(const Knowledge& other) {
    isTooMuch = isTooMuch || other.isTooMuch;
    for (const auto& [chain, length] : other.seen) {
        add(chain, length);
    }
}

void Releases::publish(const Place& place, std::int64_t block, const Release& release) {
    if (m_count < mostReleases) {
        ++m_count;
        Chain& chain = m_chains.try_emplace(place, Chain{m_chains.size()}).first->second;
        chain.known.add(release.known);
        m_byBlock[block].push_back({chain.number, chain.length++, release});
        m_byBlock[block].back().release.known = {};
    }
}

void Releases::acquire(const Place& place, Knowledge& into) const {
    into.isTooMuch = into.isTooMuch || m_count == mostReleases;
    if (const auto chain = m_chains.find(place); chain != m_chains.end()) {
        into.add(chain->second.number, chain->second.length);
        into.add(chain->second.known);
    }
}

bool Releases::covers(const Knowledge& known, const Moment& earlier, std::int64_t asker) const {
    const auto ofBlock = known.seen.empty() ? m_byBlock.end() : m_byBlock.find(earlier.block);
    const auto isCovering = [&](const Published& each) {
        const Release& release = each.release;
        const Time until =
            std::max({release.ofBlock,
                      release.thread / warpSize == earlier.thread / warpSize ? release.ofWarp : 0,
                      release.thread == earlier.thread ? release.ofThread : 0});
        return earlier.time < until && (!release.isForBlock || asker == earlier.block) &&
               std::ranges::any_of(known.seen, [&](const auto& seen) {
                   return seen.first == each.chain && each.place < seen.second;
               });
    };
    return known.isTooMuch ||
           (ofBlock != m_byBlock.end() &&
            std::ranges::any_of(ofBlock->second | std::views::reverse, isCovering));
}

void Order::begin(std::int64_t block, int threads) {
    if (m_now > INT32_MAX) {
        m_now = 0;
        m_ofWarps = {};
        m_ofLanes.clear();
    }
    m_block = block;
    m_threadCount = threads;
    m_barriers.fill(++m_now);
    m_threads.clear();
    m_common = {};
}

Order::Thread& Order::stateOf(int thread) {
    m_threads.resize(m_threadCount);
    return m_threads[thread];
}

bool Order::hasAcquired(int thread) const {
    return !m_threads.empty() && !(m_threads[thread].known.empty() && m_common.known.empty());
}

bool Order::isBefore(const Moment& earlier, int thread) const {
    const int warp = thread / warpSize;
    if (earlier.block == m_block &&
        (earlier.thread == thread || earlier.time < m_ofWarps[warp][earlier.thread / warpSize] ||
         (!m_ofLanes.empty() && earlier.thread / warpSize == warp &&
          earlier.time < m_ofLanes[warp][thread % warpSize][earlier.thread % warpSize]))) {
        return true;
    }
    return !m_threads.empty() && (m_releases.covers(m_threads[thread].known, earlier, m_block) ||
                                  m_releases.covers(m_common.known, earlier, m_block));
}

void Order::synchronise(bool shared, bool global) {
    ++m_now;
    m_barriers = {global ? m_now : m_barriers[0], shared ? m_now : m_barriers[1]};
    for (Thread& thread : m_threads) {
        m_common.known.add(std::exchange(thread.known, {}));
        // Any thread may now publish what this one has fenced.
        if (!thread.fenced.isForBlock) {
            m_common.fenced.ofBlock = std::max(m_common.fenced.ofBlock, thread.fenced.ofThread);
        }
    }
}

void Order::synchronise(int warp, sim::Mask lanes, bool areAll) {
    ++m_now;
    if (areAll) {
        m_ofWarps[warp][warp] = m_now;
    } else {
        m_ofLanes.resize(warpSize);
        std::array<Time, warpSize> seen{};
        sim::forEachLane(lanes, [&](int lane) {
            std::ranges::transform(seen, m_ofLanes[warp][lane], seen.begin(),
                                   [](Time a, Time b) { return std::max(a, b); });
            seen[lane] = m_now;
        });
        sim::forEachLane(lanes, [&](int lane) { m_ofLanes[warp][lane] = seen; });
    }
    if (m_threads.empty()) {
        return;
    }
    Knowledge known;
    Time fenced = 0;
    sim::forEachLane(lanes, [&](int lane) {
        known.add(m_threads[warp * warpSize + lane].known);
        fenced = std::max(fenced, m_threads[warp * warpSize + lane].fenced.ofThread);
    });
    sim::forEachLane(lanes, [&](int lane) {
        Thread& own = m_threads[warp * warpSize + lane];
        own.known = known;
        own.fenced.ofWarp = std::max(own.fenced.ofWarp, fenced);
    });
}

void Order::waitFor(sim::Mask waiting, sim::Mask arrived) {
    ++m_now;
    std::array<Time, warpSize> seen{};
    sim::forEachLane(arrived, [&](int warp) {
        std::ranges::transform(seen, m_ofWarps[warp], seen.begin(),
                               [](Time a, Time b) { return std::max(a, b); });
        seen[warp] = m_now;
    });
    sim::forEachLane(waiting, [&](int warp) { m_ofWarps[warp] = seen; });
}

void Order::fence(int warp, sim::Mask lanes, bool isForBlock) {
    ++m_now;
    sim::forEachLane(lanes, [&](int lane) {
        Thread& own = stateOf(warp * warpSize + lane);
        const Time ofWarp = std::max(
            m_ofWarps[warp][warp], m_ofLanes.empty() ? 0 : std::ranges::max(m_ofLanes[warp][lane]));
        const bool wasForAll = own.fenced.ofThread > 0 && !own.fenced.isForBlock;
        own.fenced = {0,
                      m_now,
                      ofWarp,
                      std::max(m_barriers[0], m_barriers[1]),
                      isForBlock && !wasForAll,
                      own.known};
        own.fenced.known.add(m_common.known);
    });
}

void Order::atomic(const Releases::Place& place, int thread, bool reads, bool writes) {
    Thread& own = stateOf(thread);
    if (reads) {
        m_releases.acquire(place, own.known);
    }
    if (writes && std::max({own.fenced.ofThread, own.fenced.ofWarp, m_common.fenced.ofBlock}) > 0) {
        Release release = own.fenced;
        release.thread = thread;
        release.ofBlock = std::max(release.ofBlock, m_common.fenced.ofBlock);
        release.isForBlock = release.isForBlock && m_common.fenced.ofBlock == 0;
        m_releases.publish(place, m_block, release);
    }
}

} // namespace stridescope::watch
