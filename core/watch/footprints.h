#pragma once

#include "core/simulate/block.h"

namespace stridescope::watch {

struct ByteRange {
    std::uint64_t first = 0; ///< An address.
    std::uint64_t end = 0;

    bool operator==(const ByteRange&) const = default;
};

/// What a launch has done in one way to one buffer.
struct Footprint {
    std::size_t buffer = 0;
    Motion motion = Motion::Read;
    int elementBytes = 0; ///< It is 0 where the accesses have several sizes.
    /// In order. There are none unless the buffer is followed, and only the first of very many.
    std::vector<ByteRange> ranges;
};

/// Collects them from all cores.
class Footprints {
public:
    using Follows = std::function<bool(const sim::Array&)>;

    explicit Footprints(Follows follows) : m_follows(std::move(follows)) {}

    std::vector<Footprint> all() const;

private:
    struct Entry {
        const sim::Array* array = nullptr;
        int elementBytes = 0;
        sim::Zeros bits{nullptr, std::free};
    };

public:
    /// One for each core.
    class Collector {
    public:
        Collector(Footprints& all, const sim::Program& program)
            : m_all(all), m_latest(program.sites.size()) {}

        void add(const sim::Request& request);

    private:
        Footprints& m_all;
        std::vector<Entry*> m_latest; ///< For each site.
    };

private:
    Entry& entryFor(const sim::Request& request);

    Follows m_follows;
    std::mutex m_guard;
    std::map<std::pair<std::size_t, Motion>, Entry> m_entries;
};

} // namespace stridescope::watch
