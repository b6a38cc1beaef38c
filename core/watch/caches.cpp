#include "core/watch/caches.h"

#include "core/model/work.h"

namespace stridescope::watch {

Cache::Lookup Cache::look(std::uint64_t line, unsigned sectors, std::int64_t turn, double bytes,
                          double weight) {
    Line& own = m_lines[line];
    if (m_volume - own.cameAt > m_bytes) {
        own.held = 0;
        own.cameAt = m_volume;
        m_volume += bytes;
        m_owed += (weight - 1) * bytes;
    }
    const unsigned missing = sectors & ~unsigned{own.held};
    const Lookup found{missing & ~unsigned{own.known}, missing & own.known, own.held,
                       missing != 0 || own.fetchedIn == turn};
    own = {own.cameAt, missing != 0 ? turn : own.fetchedIn,
           static_cast<std::uint8_t>(own.held | sectors),
           static_cast<std::uint8_t>(own.known | sectors)};
    return found;
}

Caches::Caches(double firstBytes, double secondBytes, std::int64_t fetchBytes)
    : m_first(firstBytes), m_second(secondBytes), m_constants(amount(2 * KiB)),
      m_fetchBytes(fetchBytes) {}

void Caches::add(Request request, std::span<const CacheTouch> touches) {
    request.turn += m_turnsBefore;
    request.first = m_touches.size();
    request.count = touches.size();
    m_requests.push_back(request);
    m_touches.insert(m_touches.end(), touches.begin(), touches.end());
}

void Caches::serve(const Request& request, const predict::Tally& tally, double share,
                   Misses& misses) {
    const std::span<const CacheTouch> touches(&m_touches[request.first], request.count);
    const double weight = request.weight;
    const double room = amount(lineBytes) / share;
    const bool reads = tally.motion == Motion::Read;
    // Pieces that follow each other are as good as whole ones, with those of other warps.
    const bool isUnbroken =
        touches.back().line - touches.front().line < touches.size() &&
        touches.size() * lineBytes / 4 <= static_cast<std::size_t>(tally.bytes / tally.runs) + 32;
    bool waits = false;
    std::uint64_t open = UINT64_MAX;
    for (const CacheTouch& touch : touches) {
        if (tally.reach == predict::Reach::Constant) {
            // Its lines are half as long.
            const Cache::Lookup found =
                m_constants.look(touch.line, 1, 0, amount(lineBytes) / 2, 1);
            misses.sectors += (found.fresh | found.evicted) != 0 ? weight : 0;
            continue;
        }
        unsigned passed = touch.sectors;
        if (reads || tally.reach == predict::Reach::Private) {
            const Cache::Lookup found =
                m_first.look(touch.line, passed, request.turn, room, weight);
            passed = reads ? found.fresh | found.evicted : passed;
            waits = waits || (reads && found.isUnderWay);
            misses.sectors += reads ? weight * std::popcount(passed) : 0;
            misses.lines += reads && passed != 0 ? weight : 0;
        }
        if (passed == 0) {
            continue;
        }
        const unsigned paired = passed | (passed & 5U) << 1U | (passed & 10U) >> 1U;
        const unsigned fetched = !reads || m_fetchBytes <= sectorBytes ? passed
                                 : m_fetchBytes < lineBytes            ? paired
                                                                       : 15U;
        // The upper bits are for sectors that must be written back.
        const Cache::Lookup found =
            m_second.look(touch.line, reads ? fetched : fetched << 4U, 0, room, weight);
        const double fresh = weight * amount(sectorBytes) * std::popcount(found.fresh);
        const double bytes = fresh + weight * amount(sectorBytes) * std::popcount(found.evicted);
        if (bytes > 0) {
            misses.freshBytes += fresh;
            misses.evictedBytes += bytes - fresh;
            misses.freshLines += fresh > 0 && (reads || found.held == 0) ? weight : 0;
            misses.askedBytes += bytes * std::popcount(passed) / std::popcount(fetched);
            misses.partialBytes += touch.isPartial && (fetched & ~found.held) != 0 ? bytes : 0;
            misses.visits += isUnbroken ? bytes / amount(2 * lineBytes)
                             : std::exchange(open, touch.line / 2) != touch.line / 2 ? weight
                                                                                     : 0;
        }
    }
    misses.requests += waits ? weight : 0;
}

std::vector<Caches::Misses> Caches::endWave(const std::vector<predict::Tally>& tallies,
                                            double share) {
    std::vector<Misses> misses(tallies.size());
    std::ranges::stable_sort(m_requests, {}, &Request::turn);
    for (const Request& request : m_requests) {
        if (request.endsCut) {
            m_first.catchUp();
            m_second.catchUp();
        }
        serve(request, tallies[request.step], share, misses[request.step]);
        m_turnsBefore = request.turn + 1;
    }
    m_requests.clear();
    m_touches.clear();
    return misses;
}

} // namespace stridescope::watch
