#include "core/watch/request_cost.h"

#include <algorithm>
#include <utility>

namespace stridescope::watch {
namespace {

using sim::warpSize;

/// The addresses of some lanes, in order.
class SortedAddresses {
public:
    SortedAddresses(const sim::Shape& shape, sim::Mask lanes, std::int64_t first) {
        sim::forEachLane(lanes, [&](int lane) {
            m_all[m_count++] = first + static_cast<std::int32_t>(shape.distances[lane]);
        });
        if (!std::is_sorted(m_all.begin(), m_all.begin() + m_count)) {
            std::sort(m_all.begin(), m_all.begin() + m_count);
        }
    }

    std::span<const std::int64_t> all() const { return std::span(m_all).first(m_count); }

private:
    std::array<std::int64_t, warpSize> m_all;
    int m_count = 0;
};

bool comesInPairs(const sim::Shape& shape, int bit) {
    return (shape.lanes & sim::lanesWhere([&](int lane) {
                return sim::holds(shape.lanes, lane ^ bit) &&
                       shape.distances[lane] != shape.distances[lane ^ bit];
            })) == 0;
}

} // namespace

RequestCost sectorsOf(const sim::Shape& shape, std::int64_t first, int bytes,
                      const Assumptions& assumed) {
    const SortedAddresses addresses(shape, shape.lanes, first);
    std::int64_t sectors = 0;
    std::int64_t distinct = 0;
    std::int64_t last = -1;
    std::int64_t end = 0; // Of the sectors so far.
    for (const std::int64_t address : addresses.all()) {
        distinct += std::exchange(last, address) != address ? 1 : 0;
        if (address + bytes > end) {
            const std::int64_t start = isPow2(assumed.sectorBytes)
                                           ? address & -assumed.sectorBytes
                                           : address - address % assumed.sectorBytes;
            for (end = std::max(end, start); end < address + bytes; end += assumed.sectorBytes) {
                ++sectors;
            }
        }
    }
    return {static_cast<std::int32_t>(sectors),
            static_cast<std::int32_t>(ceilDiv(distinct * bytes, assumed.sectorBytes))};
}

RequestCost passesOf(const sim::Shape& shape, std::int64_t first, int bytes, Motion motion,
                     const Assumptions& assumed) {
    const bool isPaired = bytes > wordBytes && motion == Motion::Read &&
                          (comesInPairs(shape, 1) || comesInPairs(shape, 2));
    const auto banks = static_cast<std::uint32_t>(assumed.banks);
    const int together =
        std::min(std::max(static_cast<int>(banks) * 4 / bytes, 1) * (isPaired ? 2 : 1), warpSize);
    RequestCost total;
    for (int lane = 0; lane < warpSize; lane += together) {
        const SortedAddresses addresses(
            shape, shape.lanes & sim::allLanes >> (warpSize - together) << lane, first);
        std::array<std::uint8_t, 64> loads{};
        std::int64_t last = -1;
        for (const std::int64_t address : addresses.all()) {
            const bool isNew =
                std::exchange(last, address / 4) != address / 4 || motion == Motion::Atomic;
            for (int word = 0; isNew && word * 4 < bytes; ++word) {
                const auto place = static_cast<std::uint32_t>(address / 4 + word);
                ++loads[banks == warpSize ? place % warpSize : place % banks];
            }
        }
        total.cost += std::ranges::max(loads);
        total.ideal += addresses.all().empty() ? 0 : 1;
    }
    return total;
}

} // namespace stridescope::watch
