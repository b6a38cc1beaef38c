#pragma once

#include "runtime/library/copies.h"

namespace stridescope::runtime {

/// Numbers in the GPU's memory that one of our libraries works on, column by column. A vector is
/// one row. Its members throw Mistake.
struct DeviceMatrix {
    const char* name = ""; ///< In the library's manual.
    const void* start = nullptr;
    std::int64_t elementBytes = 0;
    std::int64_t rows = 1;
    std::int64_t columns = 1;
    std::int64_t lead = 1; ///< From one column to the next. A negative one goes back from the last.

    std::int64_t bytes() const { return rows * columns * elementBytes; }
    /// These move the columns with no gaps between them. The stream must have counted the work.
    void read(const Stream& stream, void* into) const;
    void write(const Stream& stream, const void* from) const;
};

} // namespace stridescope::runtime
