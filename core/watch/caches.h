#pragma once

#include "core/predict/architecture.h"
#include "core/predict/profile.h"

#include <cmath>
#include <unordered_map>
#include <utility>

namespace stridescope::watch {

constexpr std::int64_t lineBytes = 128;

/// The part of a cache line that a request touches.
struct CacheTouch {
    std::uint64_t line = 0;
    std::uint8_t sectors = 0; ///< A bit for each.
    bool isPartial = false;   ///< It leaves out a part of one of those.
};

/// A cache that forgets a line once its own size in other lines has come in.
class Cache {
public:
    struct Lookup {
        unsigned fresh = 0;   ///< The sectors that it has never held.
        unsigned evicted = 0; ///< Those that it has held before.
        unsigned held = 0;    ///< All that it had of the line.
        bool isUnderWay = false;
    };

    explicit Cache(double bytes) : m_bytes(bytes) {}

    /// A line that is fetched in one turn is under way until the next. A miss of a `weight` above 1
    /// stands for others, which come in when the cache is told to `catchUp`.
    Lookup look(std::uint64_t line, unsigned sectors, std::int64_t turn, double bytes,
                double weight);
    void catchUp() { m_volume += std::exchange(m_owed, 0); }

private:
    struct Line {
        double cameAt = -HUGE_VAL;
        std::int64_t fetchedIn = -1;
        std::uint8_t held = 0;
        std::uint8_t known = 0;
    };

    double m_bytes;
    double m_volume = 0;
    double m_owed = 0;
    std::unordered_map<std::uint64_t, Line> m_lines;
};

/// The caches of one compute unit, through which one wave of blocks after another makes its
/// requests. The warps of a wave take turns, although the simulator has run them one by one.
class Caches {
public:
    struct Request {
        std::int64_t turn = 0;
        std::size_t step = 0;
        double weight = 1;
        bool endsCut = false; ///< A loop of its warp has just been cut short.
        std::size_t first = 0;
        std::size_t count = 0;
    };
    /// What one instruction's requests have caused.
    struct Misses {
        double requests = 0;
        double sectors = 0;
        double lines = 0;
        double freshBytes =
            0; ///< This and the next two are of the unit's share of the second cache.
        double evictedBytes = 0;
        double freshLines = 0;
        double visits = 0;
        double askedBytes = 0;
        double partialBytes = 0;
    };

    Caches(double firstBytes, double secondBytes, std::int64_t fetchBytes);

    void add(Request request, std::span<const CacheTouch> touches);
    /// `share` says how much of a whole wave has made these requests.
    std::vector<Misses> endWave(const std::vector<predict::Tally>& tallies, double share);

private:
    void serve(const Request& request, const predict::Tally& tally, double share, Misses& misses);

    Cache m_first;
    Cache m_second;
    Cache m_constants;
    std::int64_t m_fetchBytes;
    std::int64_t m_turnsBefore = 0;
    std::vector<Request> m_requests;
    std::vector<CacheTouch> m_touches;
};

} // namespace stridescope::watch
