#include "runtime/library/device_matrix.h"

#include <cstring>

namespace stridescope::runtime {
namespace {

/// Calls `visit` with the allocation, and with where each column lies in it and in a dense copy.
template <class Visit>
void forEachColumn(const DeviceMatrix& matrix, const Stream& stream, Motion motion,
                   const Visit& visit) {
    if (matrix.bytes() == 0) {
        return;
    }
    const bool isDense = matrix.lead == matrix.rows;
    const std::int64_t count = isDense ? 1 : matrix.columns;
    const std::int64_t bytes = matrix.bytes() / count;
    const std::int64_t step = std::abs(matrix.lead) * matrix.elementBytes;
    const std::uint64_t start = addressOf(matrix.start);
    Allocation* allocation = checkedAllocation(start, (count - 1) * step + bytes);
    if (!allocation) {
        throw Mistake{{.cause = Diagnostic::Cause::HostPointer,
                       .subject = matrix.name,
                       .figures = {{"call", 1}}}};
    }
    allocation->elementBytes = allocation->elementBytes.value_or(matrix.elementBytes);
    allocation->isWrittenByKernel |= motion == Motion::Write;
    constexpr std::size_t mostRanges = 4096;
    std::vector<ByteRange> ranges;
    for (std::int64_t column = 0; column < count; ++column) {
        const std::uint64_t first = start + column * step;
        visit(*allocation, static_cast<std::int64_t>(first - allocation->address()), bytes,
              (matrix.lead < 0 ? count - 1 - column : column) * bytes);
        if (ranges.size() < mostRanges && (step > 0 || column == 0)) {
            ranges.push_back({first, first + bytes});
        }
    }
    noteUse(stream, motion, std::move(ranges), true);
}

} // namespace

void DeviceMatrix::read(const Stream& stream, void* into) const {
    bool isUnset = false;
    forEachColumn(
        *this, stream, Motion::Read,
        [&](const Allocation& from, std::int64_t first, std::int64_t count, std::int64_t place) {
            const sim::SetBits bits = from.buffer->setBits();
            if (!isUnset && bits && !bits.holdsAll(first, first + count)) {
                isUnset = true;
                gpu().report(from.causeOfUnset(
                    {.at = gpu().site().at,
                     .cause = Diagnostic::Cause::UnsetArgument,
                     .subject = from.name,
                     .figures = {{"byte", bits.find(false, first, first + count)}}}));
            }
            std::memcpy(static_cast<std::byte*>(into) + place,
                        from.buffer->read(first, count).data(), count);
        });
}

void DeviceMatrix::write(const Stream& stream, const void* from) const {
    forEachColumn(
        *this, stream, Motion::Write,
        [&](const Allocation& to, std::int64_t first, std::int64_t count, std::int64_t place) {
            std::memcpy(to.buffer->overwrite(first, count).data(),
                        static_cast<const std::byte*>(from) + place, count);
        });
}

} // namespace stridescope::runtime
