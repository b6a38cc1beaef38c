#pragma once

#include "core/model/trace.h"

#include <map>
#include <unordered_map>

namespace stridescope {

/// Groups the accesses of work-items into requests, and adds up what those cost. Lanes make a
/// request together when they run one instruction in the same round of every loop around it.
class RequestCounter {
public:
    explicit RequestCounter(const Assumptions& assumed) : m_assumed(assumed) {}

    /// For an access to global or local memory that is within its array.
    void add(const probe::Access& access, int line, const std::string& array);
    /// What a launch asks of a GPU if all its groups are like the present one.
    Demand demand(std::int64_t groups, std::int64_t groupSize, double instructions,
                  std::int64_t fetchBytes) const;
    /// Counts the present work-group's requests, and forgets them.
    void endGroup();
    /// The same for one that was ended early, whose last SIMD group may lack some lanes.
    void abandonGroup();
    std::vector<TracedAccess> accesses() const;

private:
    using Place = std::tuple<int, std::string, Space, Motion>;

    struct Total {
        TracedAccess access;
        std::int64_t worstExcess = -1; ///< That of the first example.
    };

    struct Open {
        Total* total = nullptr;
        const probe::Site* site = nullptr;
        std::uint64_t round = 0;
        double times = 1;
        std::vector<LaneAccess> accesses;
    };

    struct SimdGroup {
        std::vector<Open> requests;
        std::unordered_map<std::uint64_t, std::size_t> places;
    };

    void addPiece(const probe::Access& access, int line, const std::string& array,
                  std::int64_t first, std::int64_t bytes);
    double waits() const;

    Assumptions m_assumed;
    std::map<Place, Total> m_totals;
    std::map<std::string, std::int64_t> m_arrayBytes;
    std::vector<SimdGroup> m_simdGroups;
};

} // namespace stridescope
