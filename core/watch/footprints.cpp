#include "core/watch/footprints.h"

#include <utility>

namespace stridescope::watch {

Footprints::Entry& Footprints::entryFor(const sim::Request& request) {
    const sim::Array& array = *request.array;
    const std::scoped_lock lock(m_guard);
    Entry& entry = m_entries[{array.number, request.site->motion}];
    if (!entry.array) {
        entry = {&array, request.site->elementBytes};
        if (m_follows(array)) {
            entry.bits = sim::zerosOf(roundUp(array.bytes, 64) / 8);
        }
    }
    entry.elementBytes = entry.elementBytes == request.site->elementBytes ? entry.elementBytes : 0;
    return entry;
}

void Footprints::Collector::add(const sim::Request& request) {
    if (request.array->isShared()) {
        return;
    }
    Entry*& entry = m_latest[request.site->number];
    if (!entry || entry->array != request.array) {
        entry = &m_all.entryFor(request);
    }
    const sim::SetBits bits(static_cast<std::uint64_t*>(entry->bits.get()));
    if (!bits) {
        return;
    }
    const sim::Shape& shape = *request.shape;
    const int bytes = request.site->bytes;
    const std::int64_t first = request.first + shape.least;
    const std::int64_t end = request.first + shape.most + bytes;
    if (shape.isDense || shape.allBits == 0) {
        bits.set(first, end);
    } else if (end - first > 1024 || !bits.holdsAll(first, end)) {
        std::int64_t last = -1;
        sim::forEachLane(shape.lanes, [&](int lane) {
            if (const std::int64_t byte = request.byteOf(lane); std::exchange(last, byte) != byte) {
                bits.set(byte, byte + bytes);
            }
        });
    }
}

std::vector<Footprint> Footprints::all() const {
    constexpr std::size_t mostRanges = 1 << 14;
    std::vector<Footprint> found;
    for (const auto& [key, entry] : m_entries) {
        Footprint& own = found.emplace_back(Footprint{key.first, key.second, entry.elementBytes});
        const sim::SetBits bits(static_cast<std::uint64_t*>(entry.bits.get()));
        const std::int64_t bytes = bits ? entry.array->bytes : 0;
        for (std::int64_t at = 0;
             own.ranges.size() < mostRanges && (at = bits.find(true, at, bytes)) < bytes;) {
            const std::int64_t end = bits.find(false, at, bytes);
            own.ranges.push_back({entry.array->address + at, entry.array->address + end});
            at = end;
        }
    }
    return found;
}

} // namespace stridescope::watch
