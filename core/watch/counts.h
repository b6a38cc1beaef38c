#pragma once

#include "core/explain/demand.h"
#include "core/model/trace.h"
#include "core/simulate/block.h"
#include "core/watch/request_cost.h"

namespace stridescope::watch {

/// The first requests that each SIMD group of one block made, for a prediction.
struct BlockSample {
    struct Requests {
        std::int64_t count = 0;
        std::vector<std::vector<LaneAccess>> first;
    };
    /// By SIMD group, site and array.
    std::map<std::tuple<int, std::size_t, const sim::Array*>, Requests> requests;
    std::int64_t instructions = 0;
    std::int64_t barriers = 0;
};

/// An optimiser may leave an access on a line that does not make it. This gives the nearest line
/// that does in a build without one, where an access with no array stands for any.
Location placeAsWritten(const std::vector<TracedAccess>& asWritten, const Location& at,
                        const std::string& array, Motion motion);

/// Adds up what the requests of one core's blocks cost.
class Counts {
public:
    /// A buffer among `asGlobal` is counted even if it is in constant memory.
    Counts(const sim::Program& program, const Assumptions& assumed,
           const std::set<std::size_t>& asGlobal, const std::vector<TracedAccess>& asWritten)
        : m_program(program), m_assumed(assumed), m_asGlobal(asGlobal), m_asWritten(asWritten),
          m_sites(program.sites.size()) {}

    void begin(const sim::Block& block);
    void add(const sim::Request& request);
    void end(const sim::Block& block);

    /// Adds an access with no array for each that no block has made.
    void addUnused(std::vector<TracedAccess>& accesses) const;
    /// Adds the counts of all cores to a trace. Gives the most typical block that they have seen.
    static std::optional<BlockSample> addTo(Trace& trace, const std::vector<Counts*>& all);

private:
    struct Total {
        const sim::Array* array = nullptr;
        bool isCounted = false;
        TracedAccess access;
        std::int64_t lanes = 0;
        std::int64_t worstExcess = -1; ///< That of the first example, which these two made.
        std::int64_t block = -1;
        int simdGroup = 0;
    };
    struct OfSite {
        std::vector<Total> totals;
        std::uint64_t serial = 0;
        /// For the latest shape, by how its first address is aligned.
        std::array<std::pair<std::int64_t, RequestCost>, 8> costs;
    };
    /// Where a SIMD group is no warp, the requests that it has made at one site and array.
    using Regrouped = std::map<std::tuple<int, std::size_t, const sim::Array*>,
                               std::vector<std::vector<LaneAccess>>>;

    Total& totalOf(std::size_t site, const sim::Array& array);
    void regroup(const sim::Request& request);
    template <class Lanes>
    void count(Total& total, std::size_t site, int simdGroup, RequestCost cost, int lanes,
               const Lanes& accesses);

    const sim::Program& m_program;
    Assumptions m_assumed;
    const std::set<std::size_t>& m_asGlobal;
    const std::vector<TracedAccess>& m_asWritten;
    std::vector<OfSite> m_sites;
    std::span<const char> m_usesPrivate;
    std::int64_t m_block = 0;
    BlockSample* m_sample = nullptr;
    std::map<std::int64_t, BlockSample> m_samples;
    Regrouped m_regrouped;
    std::map<std::tuple<int, std::size_t, const sim::Array*>, std::size_t> m_madeByWarp;
};

} // namespace stridescope::watch
