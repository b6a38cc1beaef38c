#pragma once

#include "runtime/library/gpu.h"

// The host's ways to the GPU's memory. These throw Mistake.

namespace stridescope::runtime {

/// Where the rows of a copy lie.
struct Rows {
    std::uint64_t address = 0;
    std::int64_t pitch = 0;
    std::int64_t slicePitch = 0;
};

struct Transfer {
    Rows to;
    Rows from;
    Extent extent{0, 1, 1}; ///< Its width is in bytes.
    /// As the program has written it, for a plain copy or fill.
    std::optional<GivenSize> size;
    std::vector<std::byte> pattern; ///< A fill has this in place of a source.
};

void transfer(Stream& stream, const Transfer& what);

/// Device memory, or null for the host's own. These bytes must lie within one allocation.
Allocation* checkedAllocation(std::uint64_t address, std::int64_t bytes);
/// Tells the streams what the latest work of this one does to memory on either side.
void noteUse(const Stream& stream, Motion motion, std::vector<ByteRange> ranges, bool isByKernel);

} // namespace stridescope::runtime
