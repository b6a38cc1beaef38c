#include "core/explain/request_counter.h"

#include "core/explain/demand.h"
#include "core/model/units.h"
#include "core/model/work.h"

#include <set>

namespace stridescope {
namespace {

constexpr std::size_t mostExamples = 8;
/// A long loop only repeats itself, so a prediction looks at no more of a group's requests.
constexpr std::size_t mostForDemand = 4096;
/// How many rounds of a loop a compiler usually overlaps.
constexpr double unrolledRounds = 4;

std::int64_t distinctBytes(std::vector<LaneAccess> accesses) {
    std::ranges::sort(accesses, {}, &LaneAccess::byte);
    std::int64_t bytes = 0;
    std::int64_t end = 0;
    for (const LaneAccess& access : accesses) {
        bytes += std::max<std::int64_t>(access.byte + access.bytes - std::max(access.byte, end), 0);
        end = std::max(end, access.byte + access.bytes);
    }
    return bytes;
}

/// The request's cost, and the least that it could be.
std::pair<std::int64_t, std::int64_t> costOf(const std::vector<LaneAccess>& accesses,
                                             const TracedAccess& of, const Assumptions& assumed) {
    if (of.space == Space::Global) {
        return {std::ssize(blocksOf(accesses, assumed.sectorBytes)),
                ceilDiv(distinctBytes(accesses), assumed.sectorBytes)};
    }
    const std::vector<std::vector<std::int64_t>> loads =
        bankLoads({useOf(of), accesses}, assumed.banks);
    std::int64_t passes = 0;
    for (const std::vector<std::int64_t>& together : loads) {
        passes += std::ranges::max(together);
    }
    return {passes, std::ssize(loads)};
}

} // namespace

void RequestCounter::add(const probe::Access& access, int line, const std::string& array) {
    const std::int64_t piece =
        std::min(access.site.isCopy ? access.site.alignment : access.bytes, widestAccessBytes);
    for (std::int64_t first = 0; first < access.bytes; first += piece) {
        addPiece(access, line, array, first, std::min(piece, access.bytes - first));
    }
}

void RequestCounter::addPiece(const probe::Access& access, int line, const std::string& array,
                              std::int64_t first, std::int64_t bytes) {
    const auto number = static_cast<std::size_t>(access.item / m_assumed.lanes);
    m_simdGroups.resize(std::max(m_simdGroups.size(), number + 1));
    SimdGroup& group = m_simdGroups[number];
    const std::int64_t lane = access.item % m_assumed.lanes;
    std::uint64_t key = access.round;
    for (const std::uint64_t part :
         {std::uint64_t{reinterpret_cast<std::uintptr_t>(&access.site)},
          static_cast<std::uint64_t>(first * 4 + static_cast<int>(access.motion)),
          static_cast<std::uint64_t>(access.array.id)}) {
        key = (key ^ (key >> 29) ^ part) * 0xBF58476D1CE4E5B9U;
    }
    // A lane that comes again within one round, as it can after a goto, joins the next request.
    auto place = group.places.try_emplace(key, group.requests.size());
    while (!place.second && group.requests[place.first->second].accesses.back().lane >= lane) {
        place = group.places.try_emplace(++key, group.requests.size());
    }
    if (place.second) {
        const Space space =
            access.array.memory == probe::Memory::Local ? Space::Local : Space::Global;
        Total& total = m_totals
                           .try_emplace({line, array, space, access.motion},
                                        Total{{{.line = line}, array, space, access.motion}})
                           .first->second;
        group.requests.push_back({&total, &access.site, access.round, access.times});
        m_arrayBytes[array] = access.array.bytes;
    }
    group.requests[place.first->second].accesses.push_back({lane, access.byte + first, bytes});
}

void RequestCounter::endGroup() {
    for (const SimdGroup& group : m_simdGroups) {
        std::set<const Total*> collecting;
        for (const Open& request : group.requests) {
            TracedAccess& access = request.total->access;
            const auto [cost, ideal] = costOf(request.accesses, access, m_assumed);
            ++access.requests;
            access.cost += cost;
            access.ideal += ideal;
            if (cost - ideal > request.total->worstExcess) {
                request.total->worstExcess = cost - ideal;
                access.examples.clear();
                collecting.insert(request.total);
            }
            if (access.examples.size() < mostExamples && collecting.contains(request.total)) {
                access.examples.push_back(request.accesses);
            }
        }
    }
    m_simdGroups.clear();
}

void RequestCounter::abandonGroup() {
    if (m_simdGroups.size() > 1) {
        m_simdGroups.pop_back();
    }
    endGroup();
}

/// Loads of one round that need none of the others are waited for together.
double RequestCounter::waits() const {
    double count = 0;
    std::set<std::pair<std::uint64_t, int>> seen;
    for (const Open& request :
         m_simdGroups.empty() ? std::span<const Open>{} : m_simdGroups.front().requests) {
        const TracedAccess& access = request.total->access;
        if (access.space == Space::Global && access.motion == Motion::Read &&
            seen.emplace(request.round, request.site->chain).second) {
            count += request.times / (request.site->canRunAhead ? unrolledRounds : 1);
        }
    }
    return count;
}

Demand RequestCounter::demand(std::int64_t groups, std::int64_t groupSize, double instructions,
                              std::int64_t fetchBytes) const {
    SampledLaunch launch{
        .groups = groups,
        .groupSize = groupSize,
        .simdGroups = ceilDiv(groupSize, m_assumed.lanes),
        .arrayBytes = [this](const std::string& array) { return m_arrayBytes.at(array); },
        .waits = waits(),
        .instructions = instructions / amount(groupSize)};
    for (const SimdGroup& group : m_simdGroups) {
        // Each line keeps the start of its requests, which then stand for all of them.
        struct Count {
            std::size_t traced = 0;
            std::size_t taken = 0;
            double times = 0;
        };
        std::map<const Total*, Count> counts;
        for (const Open& request : group.requests) {
            ++counts[request.total].traced;
            counts[request.total].times += request.times;
        }
        const std::size_t most = std::max<std::size_t>(
            mostForDemand / m_simdGroups.size() / std::max<std::size_t>(counts.size(), 1), 32);
        for (const Open& request : group.requests) {
            const TracedAccess& access = request.total->access;
            if (auto& [traced, taken, times] = counts[request.total]; taken++ < most) {
                launch.requests.push_back({useOf(access), request.accesses,
                                           times / static_cast<double>(std::min(traced, most))});
            }
        }
    }
    return demandOf(launch, m_assumed, fetchBytes);
}

std::vector<TracedAccess> RequestCounter::accesses() const {
    std::vector<TracedAccess> all;
    for (const auto& [place, total] : m_totals) {
        if (total.access.requests > 0) {
            all.push_back(total.access);
        }
    }
    return all;
}

} // namespace stridescope
