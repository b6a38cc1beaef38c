#pragma once

#include "core/experiments/toolkit.h"

// The kernel of the map experiment, which the overlap experiment launches too.

namespace stridescope {

constexpr NumberKey flopsKey{"flops"};

/// One launch of it.
class MapJob {
public:
    /// A work-item takes whole vectors if `isWide`, and otherwise one float.
    MapJob(const DeviceInfo& device, std::int64_t length, std::int64_t flops,
           std::int64_t groupSize, bool isWide);

    cl::Program program(Session& session) const;
    Launch launch(Session& session, const cl::CommandQueue& queue, const cl::Buffer& in,
                  const cl::Buffer& out) const;
    AccessPattern accesses() const;
    Work work() const;

private:
    std::int64_t m_length;
    std::int64_t m_flops;
    bool m_onCpu;
    // A work-item takes this many vectors, of this many floats.
    std::int64_t m_pieces;
    std::int64_t m_width;
    Shape m_shape;
};

/// The bits of the kernel's result for the input patternFloat(i, key).
std::uint32_t mappedWord(std::int64_t i, std::uint32_t key, std::int64_t flops);
Parameter flopsParameter();
Listing mapListing();

} // namespace stridescope
